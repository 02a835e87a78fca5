import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { create } from "tar";
import { ROOT, scratch, writeFiles } from "../support/terraform.js";

export const PAGE = pathToFileURL(join(ROOT, "dist/preview/index.html")).href;
export const ARCHIVES = join(ROOT, "tests/fixtures/archives");

export type Files = Record<string, string | Uint8Array>;

export function folderOf(files: Files, name = "template") {
  const folder = join(scratch(), name);
  writeFiles(folder, files);
  return folder;
}

export function archiveOf(files: Files, name = "template.tar.gz") {
  const cwd = folderOf(files);
  const file = join(dirname(cwd), name);
  create({ file, cwd, gzip: name.endsWith(".gz"), sync: true }, ["."]);
  return file;
}

export function numberedLines(count: number, line = (number: number) => `line ${number}`) {
  return Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");
}
