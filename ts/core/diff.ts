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
  Outcome,
  Risk,
  VariableChange,
  VariableState,
} from "../../pkg/core.js";

/** What each side is given, and which workspaces the risks are about. */
export interface DiffOptions {
  /**
   * Values as `encodeValue` writes them. They win over the side's tfvars files.
   * @default - none
   */
  readonly beforeValues?: Readonly<Record<string, string>>;
  /** @default - none */
  readonly afterValues?: Readonly<Record<string, string>>;
  /**
   * Narrows the risks to one workspace, which has these values and otherwise the defaults.
   * @default - the risks of any workspace
   */
  readonly parameters?: Readonly<Record<string, string>>;
  /**
   * Whether the template uses Coder's classic parameter flow.
   * @default false
   */
  readonly classicParameterFlow?: boolean;
}

/** Compares two templates. The result holds no value that either side calls sensitive. */
export function diff(before: Contents, after: Contents, options: DiffOptions = {}): Diff {
  const { beforeValues, afterValues, ...filter } = options;
  return compare({ contents: before, given: beforeValues }, { contents: after, given: afterValues }, filter)
    .diff;
}
