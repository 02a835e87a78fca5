// What the page shows of a template. The core's worker and the command line both make it.
import type { Contents, Diagnostic, TemplateFile } from "../core/api.js";
import { defaultMaxArchiveBytes } from "../core/contents.js";
import { checkEarly, checkSnapshot } from "../core/evaluated.js";
import { isError } from "../core/diagnostics.js";
import { show } from "../core/secrets.js";
import { checkValues, type Snapshot } from "../core/snapshots.js";
import { judge, type Strictness } from "../core/strictness.js";

export interface ShownFile extends TemplateFile {
  /** A withheld file has no bytes here. */
  shown: "intact" | "masked" | "withheld";
  size: number;
}

/** Contents with their secrets masked. */
export interface Template extends Contents, Omit<ReturnType<typeof show>, "contents"> {
  files: ShownFile[];
  valueFiles: ShownFile[];
  reset?: string[];
  problems: Diagnostic[];
  /** `pack` would take it, whatever a push would say. */
  isPackable: boolean;
  hasSecrets: boolean;
  maxArchiveBytes: number;
}

export interface Original extends Snapshot {
  maxArchiveBytes?: number;
}

function isSame(bytes: Uint8Array, other: Uint8Array): boolean {
  // `every` takes ten times as long.
  for (let at = 0; at < bytes.length; at++) if (bytes[at] !== other[at]) return false;
  return bytes.length === other.length;
}

function shownFiles(masked: TemplateFile[], originals: TemplateFile[]): ShownFile[] {
  return masked.map((file, index) => {
    const { bytes } = originals[index]!;
    const sized = { ...file, size: bytes.length };
    // The digest of a small file would let a guess at its secret be checked.
    return isSame(file.bytes, bytes)
      ? { ...sized, shown: "intact" }
      : { ...sized, shown: "masked", sha256: "" };
  });
}

/** @param other What it is compared with. A name that is sensitive there is masked here too. */
export function templateOf(
  original: Original,
  other?: Original,
  checks = checkEarly(original, false),
): Template {
  const { contents, reset, maxArchiveBytes } = original;
  const { contents: masked, ...shown } = show(original, other);
  const files = shownFiles(masked.files, contents.files);
  const valueFiles = shownFiles(masked.valueFiles, contents.valueFiles);
  const problems = [...masked.diagnostics, ...checks];
  return {
    ...masked,
    ...shown,
    files,
    valueFiles,
    reset,
    problems,
    isPackable: !problems.some(isError),
    hasSecrets:
      shown.variables.some(({ sensitive }) => sensitive) ||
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
  const template = templateOf(original, other, checkSnapshot(original));
  return {
    ...template,
    problems: judge([...template.problems, ...checkValues(original)], { failOn, silence }),
  };
}
