import * as wasm from "../../pkg/core.js";
import type { Contents } from "../../pkg/core.js";
import { call } from "./call.js";
import { failure } from "./diagnostics.js";

/** Which part of a source is the template. Patterns are written as in `.gitignore`, from the template's root. */
export interface ContentsOptions {
  /**
   * The template's folder within the source. An archive's wrapping folder may be left off.
   * @default - the root, or an archive's single wrapping folder
   */
  readonly subdirectory?: string;
  /**
   * Hidden paths to upload from a directory or a file map.
   * @default - only `.terraform.lock.hcl`
   */
  readonly include?: readonly string[];
  /**
   * Paths to leave out. This wins over `include`.
   * @default - none
   */
  readonly exclude?: readonly string[];
  /**
   * Files to make executable or, with `!`, not executable.
   * @default - as in the source
   */
  readonly executable?: readonly string[];
  /**
   * The size that the uploaded tar must stay under, at most 4 MiB.
   * @default 1048576
   */
  readonly maxArchiveBytes?: number;
  /**
   * With `"lf"`, every CRLF in a UTF-8 text file becomes LF.
   * @default "keep"
   */
  readonly lineEndings?: "keep" | "lf";
}

/** `special` is a device, pipe or socket. */
export type EntryKind = "file" | "directory" | "link" | "special";

/**
 * A project's files, in which links and local modules are followed. Paths start at the project, use `/`, and are empty for the project itself.
 * A method that fails throws an error with a `code` as in Node, such as `ENOENT` or `ELOOP`.
 */
export interface DirectoryReader {
  /** What to call the project in messages, such as its absolute path. */
  readonly project: string;
  /** The template's folder, free of links. */
  readonly root: string;
  /** A folder's entries in any order. It may stop after `limit` of them. */
  list(folder: string, limit: number): { name: string; kind: EntryKind }[];
  /** Where a path leads once its links are followed, or undefined if that is outside the project. */
  resolve(path: string): string | undefined;
  /** `linkAsText` is for a link that Git has checked out as a file that holds its target's path. */
  stat(path: string): { kind: EntryKind; size: number; executable: boolean; linkAsText?: boolean };
  read(path: string): Uint8Array;
}

function read(
  kind: wasm.SourceKind,
  source: wasm.ReadRequest["source"],
  options: ContentsOptions,
  root = "",
) {
  return call(wasm.read, { kind, source, root, options });
}

/** Unlike `instanceof`, this holds across realms, such as Jest's. */
function isBytes(value: unknown): value is Uint8Array {
  return Object.prototype.toString.call(value) === "[object Uint8Array]";
}

function requireBytes(bytes: Uint8Array): Uint8Array {
  if (isBytes(bytes)) return bytes;
  throw failure("invalid-source", "An archive must be given as a Uint8Array");
}

/**
 * Reads a tar, a gzipped tar or a zip, told apart by their bytes.
 *
 * Like every reader here, it throws a `DiagnosticError` only when nothing can be read.
 * Other problems are in the result's `diagnostics`.
 */
export function readArchive(bytes: Uint8Array, options: ContentsOptions = {}): Contents {
  return read("archive", requireBytes(bytes), options);
}

/** Reads an archive from base64 text, which may be wrapped in lines. */
export function readArchiveBase64(text: string, options: ContentsOptions = {}): Contents {
  if (typeof text !== "string") throw failure("invalid-source", "A base64 archive must be given as a string");
  return read("base64", text, options);
}

/** Reads files given by path. Strings are stored as UTF-8. */
export function readFiles(
  files: Readonly<Record<string, string | Uint8Array>>,
  options: ContentsOptions = {},
): Contents {
  const encoder = new TextEncoder();
  const pairs = Object.entries(files).map(([path, content]): [string, Uint8Array] => {
    if (typeof content === "string") return [path, encoder.encode(content)];
    if (isBytes(content)) return [path, content];
    throw failure(
      "invalid-source",
      `The contents of ${JSON.stringify(path)} must be a string or a Uint8Array`,
    );
  });
  return read("files", pairs, options);
}

/** Reads a directory. Folders that are left out are never listed, and their files never read. */
export function readDirectory(reader: DirectoryReader, options: ContentsOptions = {}): Contents {
  return read("directory", reader, options, reader.root);
}

/**
 * Reads a tar downloaded from Coder as its provisioner unpacks it: links are skipped, nothing else
 * is left out or unwrapped, and no file is read as values.
 */
export function readStoredArchive(bytes: Uint8Array): Contents {
  return read("stored", requireBytes(bytes), {});
}

/** The tar that is uploaded. Contents with the same hash give the same bytes. */
export function pack(contents: Contents): Uint8Array {
  return call(wasm.pack, contents.files);
}

export function packFiles(files: wasm.TemplateFile[]): Uint8Array {
  return call(wasm.pack, files);
}

/** A tar that also holds the tfvars files, so that {@link readArchive} gives the same files and values. */
export function packWithValues(contents: Contents): Uint8Array {
  return call(wasm.pack, [...contents.files, ...contents.valueFiles]);
}

/** The size of the largest archive that is read. One byte more is enough to have it refused. */
export function maxInputBytes(): number {
  return call(wasm.limits, null).inputBytes;
}

/** The size that the uploaded tar must stay under when `maxArchiveBytes` is not given. */
export function defaultMaxArchiveBytes(): number {
  return call(wasm.limits, null).defaultArchiveBytes;
}

/** A size as the core's messages give it, such as `1.5 MiB`. */
export function formatBytes(bytes: number): string {
  return call(wasm.formatBytes, bytes);
}
