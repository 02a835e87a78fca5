import {
  readDirectory,
  type Contents,
  type ContentsOptions,
  type DirectoryReader,
} from "../../core/browser.js";

export interface FolderEntry {
  name: string;
  /** Absent for a folder. */
  file?: File;
}

/** Lists a folder whose parent was listed before. The top one is `""`. */
export type ListFolder = (path: string) => Promise<FolderEntry[]>;

declare class FileReaderSync {
  readAsArrayBuffer(file: Blob): ArrayBuffer;
}

type Listings = Map<string, Map<string, FolderEntry>>;

/** Reads from the folders listed so far, and adds those that it lacks to `wanted`. */
function readerOver(listings: Listings, wanted: Set<string>): DirectoryReader {
  const entriesOf = (folder: string) => {
    if (!listings.has(folder)) wanted.add(folder);
    return listings.get(folder) ?? new Map<string, FolderEntry>();
  };
  const find = (path: string): FolderEntry => {
    if (path === "") return { name: "" };
    const slash = path.lastIndexOf("/");
    const parent = path.slice(0, Math.max(0, slash));
    const entry = find(parent).file ? undefined : entriesOf(parent).get(path.slice(slash + 1));
    if (!entry) throw Object.assign(new Error("no such file"), { code: "ENOENT" });
    return entry;
  };
  const kindOf = ({ file }: FolderEntry) => (file ? "file" : "directory");
  return {
    project: "the folder",
    root: "",
    list: (folder) =>
      [...entriesOf(folder).values()].map((entry) => ({ name: entry.name, kind: kindOf(entry) })),
    resolve: (path) => find(path) && path,
    stat: (path) => ({ kind: kindOf(find(path)), size: find(path).file?.size ?? 0, executable: false }),
    read(path) {
      const { file } = find(path);
      if (!file || wanted.size > 0) return new Uint8Array();
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file));
    },
  };
}

/**
 * The core asks for listings synchronously, and browsers give them only asynchronously. So the core
 * walks what is known, the folders that it asked for are listed, and it walks again, one level
 * deeper. A folder that it leaves out is never listed, and files are read in the last round only.
 */
export async function readFolder(list: ListFolder, options: ContentsOptions): Promise<Contents> {
  const listings: Listings = new Map();
  for (;;) {
    const wanted = new Set<string>();
    try {
      const contents = readDirectory(readerOver(listings, wanted), options);
      if (wanted.size === 0) return contents;
    } catch (error) {
      if (wanted.size === 0) throw error;
    }
    await Promise.all(
      [...wanted].map(async (path) => {
        listings.set(path, new Map((await list(path)).map((entry) => [entry.name, entry])));
      }),
    );
  }
}
