// What the page shows of a template. The core's worker and the command line both make it.
import type { Contents, Diagnostic, EffectiveVariable, TemplateFile } from "../core/api.js";
import { defaultMaxArchiveBytes } from "../core/contents.js";
import { checkSnapshot } from "../core/evaluated.js";
import type { RemoteModule } from "../core/modules.js";
import { show } from "../core/secrets.js";
import { checkValues, type Snapshot, type StoredVariable } from "../core/snapshots.js";
import { judge, type Strictness } from "../core/strictness.js";

export interface ShownFile extends TemplateFile {
  /** A withheld file has no bytes here. */
  shown: "intact" | "masked" | "withheld";
  size: number;
}

/** Contents with their secrets masked. */
export interface Template extends Contents {
  files: ShownFile[];
  valueFiles: ShownFile[];
  variables: EffectiveVariable[];
  modules: RemoteModule[];
  /** For a version in Coder: its variables, without the sensitive ones. */
  stored?: StoredVariable[];
  reset?: string[];
  problems: Diagnostic[];
  hasSecrets: boolean;
  /** The files, of this side or the other, that may set a secret but cannot be parsed. */
  unparsed: string[];
  maxArchiveBytes: number;
}

export interface Original extends Snapshot {
  maxArchiveBytes?: number;
}

function shownFiles(masked: TemplateFile[], originals: TemplateFile[]): ShownFile[] {
  return masked.map((file, index) => {
    const { bytes } = file;
    const original = originals[index]?.bytes;
    const intact = bytes.length === original?.length && bytes.every((byte, at) => byte === original[at]);
    // The digest of a small file would let a guess at its secret be checked.
    return {
      ...file,
      size: original?.length ?? 0,
      ...(intact ? { shown: "intact" } : { shown: "masked", sha256: "" }),
    };
  });
}

/**
 * @param other What it is compared with. A name that is sensitive there is masked here too.
 * @param problems What a command has found. By default, only those of the contents.
 */
export function templateOf(original: Original, other?: Original, problems?: Diagnostic[]): Template {
  const { contents, reset, maxArchiveBytes } = original;
  const { contents: masked, variables, modules, stored, unparsed } = show(original, other);
  const files = shownFiles(masked.files, contents.files);
  const valueFiles = shownFiles(masked.valueFiles, contents.valueFiles);
  return {
    ...masked,
    files,
    valueFiles,
    variables,
    modules,
    stored,
    unparsed,
    reset,
    problems: problems ?? masked.diagnostics,
    hasSecrets:
      variables.some(({ sensitive }) => sensitive) ||
      [...files, ...valueFiles].some(({ shown }) => shown === "masked"),
    maxArchiveBytes: maxArchiveBytes ?? defaultMaxArchiveBytes(),
  };
}

/** With the checks of `inspect`, and what a push would say of the values. */
export function templateAlone(
  original: Original,
  other?: Original,
  { failOn, silence }: Strictness = {},
): Template {
  const template = templateOf(original, other);
  const problems = [...template.problems, ...checkSnapshot(original), ...checkValues(original)];
  return { ...template, problems: judge(problems, { failOn, silence }) };
}
