// Writes files from Coder to disk, and works out how to read them back.
import { lstatSync } from "node:fs";
import { join, sep } from "node:path";
import {
  type Contents,
  type ContentsOptions,
  DiagnosticError,
  failure,
  readFiles,
} from "../../core/index.js";
import { defaultMaxArchiveBytes } from "../../core/contents.js";
import { replaceFiles, unwritable } from "./files.js";
import { counted } from "../render/terminal.js";

export interface OutputFile {
  /** Relative, with `/` and without `..`. */
  path: string;
  bytes: Uint8Array | string;
  executable?: boolean;
}

const LARGEST_UPLOAD = 4 * 1024 * 1024;
const SHOWN_PATHS = 10;

/** Git would run the hooks and obey the configuration that a version puts there. */
export function isGitData({ path }: OutputFile): boolean {
  return /(^|\/)\.git(\/|$)/i.test(path);
}

/** A pattern that matches this path alone. */
function literally(path: string): string {
  return `/${path.replace(/[\\*?[]| $/g, "\\$&")}`;
}

export interface ReadBack {
  /** What a push of the written files needs, to upload them all. */
  options: Pick<ContentsOptions, "include" | "maxArchiveBytes">;
  /** What it then uploads. Absent if they are no template. */
  contents?: Contents;
}

export function readBack({ files, packedBytes }: Contents): ReadBack {
  const written = files.filter((file) => !isGitData(file));
  const executable = written.filter((file) => file.executable).map(({ path }) => literally(path));
  const maxArchiveBytes = packedBytes < defaultMaxArchiveBytes() ? undefined : LARGEST_UPLOAD;
  const read = (include: string[]) =>
    readFiles(Object.fromEntries(written.map(({ path, bytes }) => [path, bytes])), {
      include,
      executable,
      maxArchiveBytes,
    });
  try {
    const leftOut = read([]).excluded.map(({ path }) => path);
    const contents = read(leftOut.map(literally));
    const include = leftOut
      .filter((path) => !contents.excluded.some((it) => it.path === path))
      .map(literally);
    return { options: { include: include.length > 0 ? include : undefined, maxArchiveBytes }, contents };
  } catch (error) {
    if (error instanceof DiagnosticError) return { options: {} };
    throw error;
  }
}

/** Whether a file is at `path`. Throws if no file can be put there without leaving `target` or losing a folder. */
function isTaken(target: string, path: string): boolean {
  const refuse = (summary: string) =>
    failure("unwritable", summary, "Nothing was written. Choose another folder.");
  if (sep !== "/" && /[\\:]/.test(path))
    throw refuse(`${JSON.stringify(path)} is no file name on this system`);
  const names = path.split("/");
  let place = target;
  for (const [depth, name] of names.entries()) {
    const stats = lstatSync((place = join(place, name)), { throwIfNoEntry: false });
    if (!stats) return false;
    const wantsFolder = depth < names.length - 1;
    if (stats.isDirectory() === wantsFolder) continue;
    const kind = stats.isSymbolicLink() ? "link" : wantsFolder ? "file" : "folder";
    throw refuse(`${JSON.stringify(place)} is a ${kind}, where a ${wantsFolder ? "folder" : "file"} must go`);
  }
  return true;
}

/** Checks every path before it writes any. It follows no link below `target`, and removes nothing else. `force` is absent for a command that has no such flag. */
export function writeTree(target: string, files: readonly OutputFile[], force?: boolean): void {
  try {
    const taken = new Set(files.filter(({ path }) => isTaken(target, path)).map(({ path }) => path));
    if (taken.size > 0 && !force) {
      const shown = [...taken].slice(0, SHOWN_PATHS).join(", ") + (taken.size > SHOWN_PATHS ? ", …" : "");
      throw failure(
        "would-overwrite",
        `${counted(taken.size, "file")} in ${JSON.stringify(target)} would be overwritten: ${shown}`,
        `Nothing was written. ${force === undefined ? "Choose" : "Pass --force, or choose"} another folder.`,
      );
    }
  } catch (error) {
    throw error instanceof DiagnosticError ? error : unwritable(target, error);
  }
  replaceFiles(
    files.map(({ path, bytes, executable }) => ({
      path: join(target, path),
      bytes,
      mode: executable ? 0o777 : 0o666,
    })),
  );
}
