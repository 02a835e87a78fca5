import type { FolderEntry, ListFolder } from "../workers/folder.js";

/** Something that the user opened. It is kept, to be read again when its options change. */
export type Input = { label: string } & (
  | { kind: "archive"; file: File }
  | { kind: "folder"; list: ListFolder }
  | { kind: "example"; files: Record<string, string> }
);

export function archiveInput(file: File): Input {
  return { kind: "archive", label: file.name, file };
}

/** The folder chosen in a file dialog, which hands over a handle for every file in it. */
export function chosenFolder(files: File[]): Input {
  const folders = new Map<string, Map<string, FolderEntry>>();
  for (const file of files) {
    const names = file.webkitRelativePath.split("/").slice(1);
    names.forEach((name, depth) => {
      const path = names.slice(0, depth).join("/");
      const entries = folders.get(path) ?? new Map<string, FolderEntry>();
      folders.set(path, entries.set(name, depth === names.length - 1 ? { name, file } : { name }));
    });
  }
  return {
    kind: "folder",
    label: files[0]?.webkitRelativePath.split("/")[0] ?? "Empty folder",
    list: (path) => Promise.resolve([...(folders.get(path)?.values() ?? [])]),
  };
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

/** A dropped folder, of which only the parts that are asked for are ever listed. */
function droppedFolder(label: string, top: () => Promise<FileSystemEntry[]>): Input {
  const listers = new Map([["", top]]);
  const describe = async (entry: FileSystemEntry, parent: string): Promise<FolderEntry> => {
    const { name } = entry;
    if (entry.isDirectory) {
      listers.set(parent ? `${parent}/${name}` : name, () => entriesOf(entry as FileSystemDirectoryEntry));
      return { name };
    }
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return { name, file };
  };
  const list = async (path: string) => {
    const entries = (await listers.get(path)?.()) ?? [];
    return Promise.all(entries.map((entry) => describe(entry, path)));
  };
  return { kind: "folder", label, list: (path) => list(path).catch(explain) };
}

/** Chromium gives a `file:` page no access to dropped entries, and calls that an encoding error. */
function explain(error: Error): never {
  if (error.name !== "EncodingError" || location.protocol !== "file:") throw error;
  throw new Error(
    "This browser does not let a page that was opened from disk read a dropped folder. Choose the folder instead.",
  );
}

/** Each dropped archive or folder. Terraform files dropped loose count as the contents of one folder. */
export function droppedInputs({ items }: DataTransfer): Input[] {
  const dropped = [...items].flatMap((item) => {
    const file = item.getAsFile();
    return file ? [{ file, entry: item.webkitGetAsEntry() }] : [];
  });
  if (dropped.some(({ entry }) => entry?.isFile && /\.tf(\.json)?$/.test(entry.name))) {
    return [
      droppedFolder("Dropped files", () => Promise.resolve(dropped.flatMap(({ entry }) => entry ?? []))),
    ];
  }
  return dropped.map(({ file, entry }) =>
    entry?.isDirectory
      ? droppedFolder(entry.name, () => entriesOf(entry as FileSystemDirectoryEntry))
      : archiveInput(file),
  );
}
