// Files with placeholders for text that only Terraform knows. It is not part of the public API.
import type { Contents, Diagnostic } from "../../pkg/core.js";

/** The digits of a placeholder's number, in octal. */
const NUMBER_WIDTH = 6;

/**
 * Gives the nth of a row of placeholders that none of `taken` holds. They are digits, so that a file
 * parses with one in a string or as a number. Only the first is a 9, so two matches cannot overlap.
 */
export function placeholders(taken: readonly (string | Uint8Array)[]): (nth: number) => string {
  const texts = taken.map((it) => Buffer.from(it));
  let prefix = "9070707";
  while (texts.some((text) => text.includes(prefix))) prefix += "07";
  return (nth) => prefix + nth.toString(8).padStart(NUMBER_WIDTH, "0");
}

/** The bytes with each placeholder that has a value replaced by it. */
export function fillIn(bytes: Uint8Array, values: Readonly<Record<string, string>>): Buffer {
  const pattern = new RegExp(
    `(${
      Object.keys(values)
        .filter((key) => /^\d+$/.test(key))
        .join("|") || "$^"
    })`,
  );
  const pieces = Buffer.from(bytes).toString("latin1").split(pattern);
  return Buffer.concat(
    pieces.map((piece) =>
      Object.hasOwn(values, piece) ? Buffer.from(values[piece]!) : Buffer.from(piece, "latin1"),
    ),
  );
}

export interface Draft {
  /** It claims nothing about the files that still have a placeholder. */
  contents: Contents;
  /** Those that are uploaded. */
  unknownFiles: string[];
  /** A tfvars file has one, so it may set any variable. */
  hasUnknownValues: boolean;
}

export function draftOf(contents: Contents, open: readonly string[]): Draft {
  const waiting = (files: Contents["files"]) =>
    files.filter(({ bytes }) => open.some((it) => Buffer.from(bytes).includes(it))).map(({ path }) => path);
  const [unknownFiles, valueFiles] = [waiting(contents.files), waiting(contents.valueFiles)];
  const isSure = ({ location }: Diagnostic) =>
    !location || ![...unknownFiles, ...valueFiles].includes(location.file);
  const mayDeclareMore = unknownFiles.some((path) => /^[^/]+\.tf(\.json)?$/.test(path));
  return {
    contents: {
      ...contents,
      module: { ...contents.module, complete: contents.module.complete && !mayDeclareMore },
      diagnostics: contents.diagnostics.filter(isSure),
    },
    unknownFiles,
    hasUnknownValues: valueFiles.length > 0,
  };
}
