import { posix } from "node:path";
import { Header } from "tar/header";
import { Pax } from "tar/pax";

const BLOCK = 512;

export interface Entry {
  path: string;
  type: Header["type"];
  mode: number;
  bytes: Buffer;
}

/** The files of a template by path. */
export type Files = Map<string, Buffer>;

/** A plain tar's entries. Like Go's reader, it needs no closing blocks and knows no compression. */
export function* readTar(archive: Buffer): Generator<Entry> {
  let extended: { path?: string; size?: number } | undefined;
  for (let offset = 0; offset < archive.length;) {
    if (offset + BLOCK > archive.length) throw new Error("unexpected EOF");
    const header = new Header(archive, offset, extended);
    if (header.nullBlock) return;
    if (!header.cksumValid) throw new Error("archive/tar: invalid tar header");
    const size = header.size ?? 0;
    const bytes = archive.subarray(offset + BLOCK, offset + BLOCK + size);
    if (bytes.length < size) throw new Error("unexpected EOF");
    offset += BLOCK * (1 + Math.ceil(size / BLOCK));

    if (header.type === "ExtendedHeader") extended = Pax.parse(bytes.toString());
    else if (header.type === "NextFileHasLongPath")
      extended = { path: bytes.toString().replace(/\0.*/s, "") };
    else if (header.type !== "NextFileHasLongLinkpath") {
      yield { path: extended?.path ?? header.path ?? "", type: header.type, mode: header.mode ?? 0, bytes };
      extended = undefined;
    }
  }
}

/** Unpacks as Coder's provisioner does, run by a user other than root. Links are skipped in silence. */
export function unpack(archive: Buffer): Files {
  const files: Files = new Map();
  const directories = new Map([[".", 0o700]]);
  for (const { path: name, type, mode, bytes } of readTar(archive)) {
    const path = posix.normalize(name).replace(/(?<=.)\/$/, "");
    if (name === "" || /^(\/|\.\.(\/|$))/.test(path))
      throw new Error("refusing to extract to non-local path");

    if (type === "Directory") {
      for (let folder = path; !directories.has(folder); folder = posix.dirname(folder)) {
        if (files.has(folder)) throw new Error(`mkdir "${path}": not a directory`);
        directories.set(folder, mode);
      }
    } else if (type === "File") {
      const parentMode = directories.get(posix.dirname(path));
      if (parentMode === undefined) throw new Error(`create file "${path}": no such file or directory`);
      if ((parentMode & 0o300) !== 0o300) throw new Error(`create file "${path}": permission denied`);
      if (directories.has(path)) throw new Error(`create file "${path}": is a directory`);
      // A file is opened without truncating it, so a longer one of the same name leaves its tail.
      const earlier = files.get(path);
      files.set(path, earlier ? Buffer.concat([bytes, earlier.subarray(bytes.length)]) : bytes);
    }
  }
  return files;
}
