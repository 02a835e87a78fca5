import { statSync } from "node:fs";
import { resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import {
  type Contents,
  type ContentsOptions,
  failure,
  readArchive,
  readArchiveBase64,
  readDirectory,
  readFiles,
} from "../core/index.js";
import { openDirectory, readArchiveFile } from "./disk.js";

/** Where a template's contents come from. Exactly one of the four is set. */
export interface Source extends ContentsOptions {
  readonly directory?: string;
  readonly files?: Readonly<Record<string, string | Uint8Array>>;
  readonly archiveFile?: string;
  readonly archiveBase64?: string;
}

export interface Place {
  /** Where relative paths start. */
  readonly baseDirectory: string;
  /**
   * What links must stay inside. If it is absent or does not hold the template: the nearest folder
   * above the template with a `cdktf.json`, else with a `.git`, else the working directory if that
   * holds the template, else the template's own folder.
   */
  readonly projectDirectory?: string;
}

/**
 * Reads a source. It throws a `DiagnosticError` when nothing can be read; other problems are in the
 * result's `diagnostics`.
 */
export function loadContents(source: Source, place: Place): Contents {
  const { directory, files, archiveFile, archiveBase64 } = source;
  if ([directory, files, archiveFile, archiveBase64].filter((given) => given !== undefined).length === 1) {
    if (files !== undefined) return readFiles(files, source);
    if (archiveBase64 !== undefined) return readArchiveBase64(archiveBase64, source);
    if (archiveFile !== undefined) {
      return readArchive(open("archiveFile", archiveFile, place, readArchiveFile), source);
    }
    if (directory !== undefined) {
      const reader = open("directory", directory, place, (path) =>
        openDirectory(path, place.projectDirectory),
      );
      return readDirectory(reader, source);
    }
  }
  throw failure(
    "invalid-source",
    "Give exactly one of `directory`, `files`, `archiveFile` and `archiveBase64`",
  );
}

/** The system's words for why a file operation failed, without the call and path that Node adds. */
export function systemReason(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

function open<T>(
  attribute: "directory" | "archiveFile",
  given: string,
  place: Place,
  read: (path: string) => T,
): T {
  // An unset environment variable must not publish the whole project.
  if (given === "") throw failure("invalid-source", `\`${attribute}\` is empty`, "", attribute);
  const path = resolve(place.baseDirectory, given);
  const wantsDirectory = attribute === "directory";
  try {
    if (statSync(path).isDirectory() === wantsDirectory) return read(path);
  } catch (error) {
    const summary = `Cannot read ${JSON.stringify(given)}: ${systemReason(error)}`;
    throw failure(
      "unreadable",
      summary,
      path === given ? "" : `Looked for ${JSON.stringify(path)}.`,
      attribute,
    );
  }
  const [fault, fix] = wantsDirectory ? ["not a directory", "archiveFile"] : ["a directory", "directory"];
  throw failure(
    "invalid-source",
    `${JSON.stringify(given)} is ${fault}`,
    `Give it as \`${fix}\`.`,
    attribute,
  );
}
