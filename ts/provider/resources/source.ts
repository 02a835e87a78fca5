// Reads an entry's source, as far as it is known.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Draft, draftOf, fillIn, placeholders } from "../../core/drafts.js";
import {
  type Contents,
  type ContentsOptions,
  type Diagnostic,
  failure,
  readArchive,
  readFiles,
  readStoredArchive,
} from "../../core/index.js";
import { ownFileIgnored } from "../../core/own-file.js";
import { secretsInValueFiles } from "../../core/secrets.js";
import { wordsFor } from "../../core/words.js";
import { loadContents } from "../../engine/sources.js";
import { UNKNOWN, type Value, type Values } from "../protocol/types.js";
import { hasUnknown, isSet, number, object, strings, text, texts } from "./attributes.js";

/** Those that hold contents, or parts of them, which Terraform then stores. */
export const INLINE_ATTRIBUTES = ["files", "files_base64", "archive_base64", "tokens"];
const PLACES = ["directory", "archive_file", "staged_hash"];
const OPTIONS = ["subdirectory", "include", "exclude", "executable", "line_endings"];
export const SOURCE_ATTRIBUTES = [...INLINE_ATTRIBUTES, ...PLACES, ...OPTIONS];

/** The sources that an entry sets, by the names of their props. */
export function sourcesOf(entry: Values): string[] {
  const { directory, files, files_base64, archive_file: archiveFile, archive_base64: archiveBase64 } = entry;
  const sources = Object.entries<Value | undefined>({
    directory,
    files: files ?? files_base64,
    archiveFile,
    archiveBase64,
  });
  const set = sources.filter(([, value]) => isSet(value));
  const known = set.filter(([, value]) => value !== UNKNOWN);
  // An unknown one may yet turn out to be null.
  return (known.length > 0 ? known : set.slice(0, 1)).map(([name]) => name);
}

/** Undefined while not even the paths of its files are known. */
export function readSource(entry: Values, baseDirectory: string, maxArchiveBytes?: Value): Draft | undefined {
  const isUnknown =
    INLINE_ATTRIBUTES.some((name) => entry[name] === UNKNOWN) ||
    hasUnknown(maxArchiveBytes) ||
    [...PLACES, ...OPTIONS].some((name) => hasUnknown(entry[name]));
  if (isUnknown) return undefined;
  const options = {
    subdirectory: text(entry.subdirectory),
    include: texts(entry.include),
    exclude: texts(entry.exclude),
    executable: texts(entry.executable),
    lineEndings: text(entry.line_endings) as "lf" | undefined,
    maxArchiveBytes: number(maxArchiveBytes),
  };
  const [archiveFile, stagedHash] = [text(entry.archive_file), text(entry.staged_hash)];
  const draft =
    archiveFile && stagedHash
      ? readStaged(openStaged(resolve(baseDirectory, archiveFile), stagedHash), object(entry.tokens), options)
      : readPlain(entry, baseDirectory, options);
  draft?.contents.diagnostics.push(...ownFileIgnored(draft.contents));
  if (draft && INLINE_ATTRIBUTES.some((name) => isSet(entry[name])))
    draft.contents.diagnostics.push(...secretsInState(draft.contents));
  return draft;
}

function readPlain(entry: Values, baseDirectory: string, options: ContentsOptions): Draft {
  const known = filesOf(entry);
  const open = [...unknownKeys(entry.files), ...unknownKeys(entry.files_base64)];
  const placeholder = open.length > 0 ? placeholders(Object.values(known))(0) : "";
  const files = { ...known, ...Object.fromEntries(open.map((path) => [path, placeholder])) };
  const source = {
    ...options,
    directory: text(entry.directory),
    files: isSet(entry.files ?? entry.files_base64) ? files : undefined,
    archiveFile: text(entry.archive_file),
    archiveBase64: text(entry.archive_base64),
  };
  return draftOf(loadContents(source, { baseDirectory }), placeholder ? [placeholder] : []);
}

export function unknownKeys(map: Value | undefined): string[] {
  return Object.entries(object(map) ?? {}).flatMap(([key, value]) => (value === UNKNOWN ? [key] : []));
}

function filesOf(entry: Values): Record<string, string | Uint8Array> {
  const files = strings(entry.files);
  const decoded = Object.entries(strings(entry.files_base64)).map(([path, encoded]) => {
    const pieces = encoded.split(",").map((piece) => Buffer.from(piece, "base64"));
    // Node skips what is not base64 instead of refusing it.
    if (pieces.map((piece) => piece.toString("base64")).join(",") !== encoded) {
      throw failure(
        "invalid-source",
        `the contents of ${path} are not base64`,
        "Use base64encode().",
        "filesBase64",
      );
    }
    if (Object.hasOwn(files, path)) {
      throw failure("invalid-path", `${path} is in both files and files_base64`, "Keep one.", "filesBase64");
    }
    return [path, Buffer.concat(pieces)] as const;
  });
  return { ...files, ...Object.fromEntries(decoded) };
}

function openStaged(path: string, hash: string): Uint8Array {
  let problem = "has changed since synth";
  try {
    const archive = readFileSync(path);
    if (createHash("sha256").update(archive).digest("hex") === hash) return archive;
  } catch (error) {
    problem = `cannot be read (${(error as NodeJS.ErrnoException).code})`;
  }
  const detail =
    "The contents no longer match the configuration or saved plan. Synthesize and plan again.\n" +
    "To have edits ignored, name all of `versions` in ignoreChanges, and not a part of it.";
  throw failure("plan-stale", `the staged archive ${path} ${problem}`, detail);
}

/** With `tokens`, the archive is a map of files that is yet to be filled in. */
function readStaged(archive: Uint8Array, tokens: Values | undefined, options: ContentsOptions) {
  if (!tokens) {
    const contents = readArchive(archive, options);
    // If synth has chosen the files, it has judged that too, by an `include` that it does not pass on.
    const isChosen = !(options.subdirectory ?? options.include ?? options.exclude);
    const diagnostics = contents.diagnostics.filter(({ code }) => !isChosen || code !== "secret-file");
    return draftOf({ ...contents, diagnostics }, []);
  }
  if (Object.values(tokens).includes(null))
    throw failure("invalid-source", "a token in files is null", "Each must stand for text or a number.");
  const [values, open] = [strings(tokens), unknownKeys(tokens)];
  const files = readStoredArchive(archive).files.map(
    ({ path, bytes }) => [fillIn(Buffer.from(path), values).toString(), fillIn(bytes, values)] as const,
  );
  if (files.some(([path]) => open.some((placeholder) => path.includes(placeholder)))) return undefined;
  return draftOf(readFiles(Object.fromEntries(files), options), open);
}

function secretsInState(contents: Contents): Diagnostic[] {
  return secretsInValueFiles(contents).map(({ name, location }) => ({
    severity: "error",
    code: "variable-sensitive",
    summary: `the secret "${name}" is set in a file that plans and the state would store`,
    detail: `Take it out of the file, and give it in ${wordsFor("secrets")}.`,
    location,
  }));
}
