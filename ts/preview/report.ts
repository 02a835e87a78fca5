// A report travels, so it also goes without the files in which masking could miss a secret.
import { isUtf8 } from "node:buffer";
import { imageType, isBinary } from "./file-kinds.js";
import type { Original, ShownFile } from "./model.js";
import type { Session } from "./session.js";

/** A shorter value, such as `true` or `admin`, occurs in files by chance. */
const MIN_SEARCHED_CHARACTERS = 8;

function secretsOf(originals: Original[]): string[] {
  const variables = originals.flatMap(({ contents }) => contents.module.variables);
  const names = new Set(variables.filter(({ sensitive }) => sensitive).map(({ name }) => name));
  return [
    ...variables.map(({ name, default: value }) => [name, value ?? ""] as const),
    ...originals.flatMap(({ contents }) => contents.values.map(({ name, value }) => [name, value] as const)),
    ...originals.flatMap(({ given }) => Object.entries(given ?? {})),
  ].flatMap(([name, value]) => (names.has(name) && value.length >= MIN_SEARCHED_CHARACTERS ? [value] : []));
}

/** Withholds files that repeat a secret, and binary files, since a packed one could hold it unseen. */
export function withoutUnsafeFiles({ sources, diff }: Session, originals: Original[]): Session {
  if (!sources.some(({ template }) => template?.hasSecrets)) return { sources, diff };
  const secrets = secretsOf(originals);
  const withheld = new Set<string>();
  const screen = (file: ShownFile): ShownFile => {
    const bytes = Buffer.from(file.bytes);
    const opaque = (isBinary(bytes) || !isUtf8(bytes)) && !imageType(file.path);
    if (!opaque && !secrets.some((secret) => bytes.includes(secret))) return file;
    withheld.add(file.path);
    return { ...file, bytes: new Uint8Array(), sha256: "", shown: "withheld" };
  };
  return {
    sources: sources.map(({ label, template }) => ({
      label,
      template: template && {
        ...template,
        files: template.files.map(screen),
        valueFiles: template.valueFiles.map(screen),
      },
    })),
    diff: diff && {
      ...diff,
      files: diff.files.map((change) =>
        [change.before, change.after].some((side) => side && withheld.has(side.path))
          ? { ...change, hunks: [] }
          : change,
      ),
    },
  };
}
