// Replaces files whole, or not at all.
import { randomBytes } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type DiagnosticError, failure } from "../../core/index.js";
import { systemReason } from "../../engine/sources.js";

export interface NewFile {
  path: string;
  bytes: Uint8Array | string;
  /** Before the umask. */
  mode?: number;
}

export function unwritable(path: string, error: unknown): DiagnosticError {
  return failure("unwritable", `Cannot write ${JSON.stringify(path)}: ${systemReason(error)}`);
}

/** Writes each beside its place, and moves them in only once all are written. A link there is replaced. */
export function replaceFiles(files: readonly NewFile[]): void {
  const made: string[] = [];
  // Node's own recursive call reports most failures as a missing file.
  const makeFolder = (folder: string) => {
    if (existsSync(folder)) return;
    makeFolder(dirname(folder));
    mkdirSync(folder);
    made.push(folder);
  };
  let current = "";
  try {
    const moves = files.map(({ path, bytes, mode }) => {
      makeFolder(dirname(resolve((current = path))));
      const draft = join(dirname(path), `.cdktf-coder-${randomBytes(8).toString("hex")}`);
      made.push(draft);
      writeFileSync(draft, bytes, { flag: "wx", mode });
      return [draft, path] as const;
    });
    for (const [draft, path] of moves) renameSync(draft, (current = path));
  } catch (error) {
    for (const path of made.filter(existsSync)) rmSync(path, { recursive: true, force: true });
    throw unwritable(current, error);
  }
}

/** Writes to the path of an `--out`, whose folder must exist. It may be a link, a device or a pipe. */
export function writeOut(path: string, bytes: Uint8Array | string): void {
  let stats;
  try {
    statSync(dirname(path));
    stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) return writeFileSync(path, bytes);
  } catch (error) {
    throw unwritable(path, error);
  }
  replaceFiles([{ path: stats ? realpathSync(path) : path, bytes, mode: stats?.mode }]);
  if (stats) chmodSync(path, stats.mode);
}
