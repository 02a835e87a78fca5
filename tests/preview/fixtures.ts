import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { create } from "tar";
import { onTestFinished } from "vitest";

export const ROOT = join(import.meta.dirname, "../..");
export const PAGE = pathToFileURL(join(ROOT, "dist/preview/index.html")).href;
export const ARCHIVES = join(ROOT, "tests/fixtures/archives");

export type Files = Record<string, string | Uint8Array>;

export function scratch() {
  const directory = mkdtempSync(join(tmpdir(), "preview-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export function folderOf(files: Files, name = "template") {
  const folder = join(scratch(), name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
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
