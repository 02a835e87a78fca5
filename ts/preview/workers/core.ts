// The core runs here, so that a large source never freezes the page.
import { expose } from "comlink";
import {
  maxInputBytes,
  pack,
  readArchive,
  readFiles,
  type Contents,
  type ContentsOptions,
} from "../../core/browser.js";
import { remoteCalls, unreadModule } from "../../core/modules.js";
import { tryWorkspace } from "../../core/snapshots.js";
import { compare } from "../comparison.js";
import { templateAlone, type Original } from "../model.js";
import { problemsOf, type Source } from "../source.js";
import { readFolder, type ListFolder } from "./folder.js";

const CANNOT_FETCH = "a page fetches nothing, though `cdktf-coder preview` does";

export interface Opened extends Omit<Source, "label"> {
  /** With its secrets, to pack and to compare. It is never shown. */
  original?: Original;
}

async function open(
  read: () => Contents | Promise<Contents>,
  options: ContentsOptions,
  lacksModes = false,
): Promise<Opened> {
  try {
    const contents = await read();
    const calls = contents.module.moduleCalls.length > 0 ? remoteCalls(contents.files) : [];
    const modules = calls.map((it) => unreadModule(it, CANNOT_FETCH));
    const original = { contents, modules, maxArchiveBytes: options.maxArchiveBytes, lacksModes };
    return { original, template: templateAlone(original) };
  } catch (error) {
    return { problems: problemsOf(error) };
  }
}

async function archiveBytes(file: File): Promise<Uint8Array> {
  // One byte past the limit is enough for the core to refuse the file.
  return new Uint8Array(await file.slice(0, maxInputBytes() + 1).arrayBuffer());
}

const api = {
  openArchive: (file: File, options: ContentsOptions) =>
    open(async () => readArchive(await archiveBytes(file), options), options),
  openFolder: (list: ListFolder, options: ContentsOptions) =>
    open(() => readFolder(list, options), options, !options.executable?.length),
  openFiles: (files: Record<string, string>, options: ContentsOptions) =>
    open(() => readFiles(files, options), options),
  compare,
  tryWorkspace,
  pack,
};
export type CoreWorker = typeof api;
expose(api);
