import type { Contents, Diff } from "../../pkg/core.js";
import { compare } from "./snapshots.js";

export type {
  ChangeStatus,
  Diff,
  DiffLine,
  FileChange,
  FileState,
  Hunk,
  LineKind,
  VariableChange,
  VariableState,
} from "../../pkg/core.js";

/** Values that each side is given, as `encodeValue` writes them. They win over its tfvars files. */
export interface DiffOptions {
  /** @default - none */
  readonly beforeValues?: Readonly<Record<string, string>>;
  /** @default - none */
  readonly afterValues?: Readonly<Record<string, string>>;
}

/** Compares two templates. The result holds no value that either side calls sensitive. */
export function diff(before: Contents, after: Contents, options: DiffOptions = {}): Diff {
  const { beforeValues, afterValues } = options;
  return compare({ contents: before, given: beforeValues }, { contents: after, given: afterValues }).diff;
}
