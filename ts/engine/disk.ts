// The file system as the core sees it. Every rule about what is read lives in the core.
import {
  type Dirent,
  type Stats,
  closeSync,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  opendirSync,
  readFileSync,
  readSync,
  realpathSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { type DirectoryReader, type EntryKind, maxInputBytes } from "../core/index.js";
import { modesOf } from "./git.js";

/** A path from `folder`, with `/`, or undefined if it lies outside. */
export function within(folder: string, path: string): string | undefined {
  const rest = relative(folder, path);
  const names = rest.split(sep);
  return names[0] === ".." || isAbsolute(rest) ? undefined : names.join("/");
}

function nearestWith(marker: string, folder: string): string | undefined {
  if (existsSync(join(folder, marker))) return folder;
  return dirname(folder) === folder ? undefined : nearestWith(marker, dirname(folder));
}

/** The folder that a template's links must stay inside. It always holds the template. */
export function findProject(directory: string, given: string | undefined): string {
  const ifItHolds = (folder: string | undefined) => {
    const real = folder !== undefined && existsSync(folder) ? realpathSync.native(folder) : undefined;
    return real !== undefined && within(real, directory) !== undefined ? real : undefined;
  };
  return (
    ifItHolds(given) ??
    nearestWith("cdktf.json", directory) ??
    nearestWith(".git", directory) ??
    ifItHolds(process.cwd()) ??
    directory
  );
}

function kindOf(entry: Dirent | Stats): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "directory";
  return entry.isSymbolicLink() ? "link" : "special";
}

/** A reader for the template in `directory`, which can also reach the rest of its project. */
export function openDirectory(directory: string, projectDirectory: string | undefined): DirectoryReader {
  const real = realpathSync.native(directory);
  const project = findProject(real, projectDirectory);
  const checkout = nearestWith(".git", real);
  const modes = checkout === undefined ? undefined : modesOf(checkout);
  return {
    project,
    root: within(project, real) ?? "",
    list(folder, limit) {
      const entries = [];
      const listing = opendirSync(join(project, folder), { bufferSize: 256 });
      try {
        for (let entry; entries.length < limit && (entry = listing.readSync());) {
          entries.push({ name: entry.name, kind: kindOf(entry) });
        }
      } finally {
        listing.closeSync();
      }
      return entries;
    },
    resolve: (path) => within(project, realpathSync.native(join(project, path))),
    stat(path) {
      const place = join(project, path);
      const stats = lstatSync(place);
      const executable =
        !!modes?.executable.has(place) || (!modes?.ignoresDisk && (stats.mode & 0o100) !== 0);
      return {
        kind: kindOf(stats),
        size: stats.size,
        executable,
        linkAsText: stats.isFile() && modes?.links.has(place),
      };
    },
    read: (path) => readFileSync(join(project, path)),
  };
}

/**
 * Room for an archive, and for the one byte more that makes the core refuse it. Pages that are
 * never written cost no memory.
 */
export function inputBuffer(size = Infinity): Buffer {
  return Buffer.allocUnsafeSlow(Math.min(size, maxInputBytes()) + 1);
}

/** Reads a file or a pipe to its end, or until it is too large for the core. */
export function readArchiveFile(path: string): Uint8Array {
  const descriptor = openSync(path, "r");
  try {
    const stats = fstatSync(descriptor);
    const buffer = inputBuffer(stats.isFile() ? stats.size : undefined);
    let length = 0;
    for (let step; (step = readSync(descriptor, buffer, length, buffer.length - length, null));)
      length += step;
    return buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}
