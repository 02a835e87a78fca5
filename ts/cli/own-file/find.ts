// The own file of a template that a command knows only by its name.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { failure } from "../../core/index.js";
import { OWN_FILE } from "../../core/own-file.js";
import type { OwnFile } from "../../engine/own-file.js";
import { printNote, visible } from "../render/terminal.js";
import { holdsTerraform, noTemplates } from "../repository.js";
import { mayBeOwnFile, readOwnFile } from "./read.js";

export interface FolderOptions {
  directory?: string;
}

export function withFolderOption(command: Command): Command {
  return command.option(
    "-d, --directory <folder>",
    `the template's folder, for its ${OWN_FILE} (default: the first of templates/NAME, NAME, ../NAME and .)`,
  );
}

/** Says which file it has found, since nobody has named it. */
export function findOwnFile(reference: string, { directory }: FolderOptions): OwnFile | undefined {
  const name = reference.slice(reference.indexOf("/") + 1);
  if (directory !== undefined) {
    const folder = [directory, ...foldersNamed(name, [directory])].find(isTemplateFolder);
    if (folder !== undefined) return readOwnFile(folder);
    throw failure("no-templates", `${JSON.stringify(directory)} is not the folder of a template`);
  }
  // From inside another template's folder, `..` leads to the right one before `.` is tried.
  const folder = [...foldersNamed(name, ["templates", ".", ".."]), "."].find(isTemplateFolder);
  const file = folder === undefined ? undefined : readOwnFile(folder);
  if (file) printNote(`Using ${visible(file.path)}`);
  return file;
}

/** The directory of templates that the command is run above or in, if any of them has an own file. */
export function findRepository(): string | undefined {
  return ["templates", isTemplateFolder(".") ? ".." : "."].find((parent) =>
    namesIn(parent).some((name) => hasOwnFile(join(parent, name))),
  );
}

export function foldersWithOwnFile(directory = findRepository()): string[] {
  if (directory === undefined) return [];
  const folders = namesIn(directory).map((name) => join(directory, name));
  if (!folders.some(isTemplateFolder)) throw noTemplates(directory);
  return folders.filter(hasOwnFile);
}

function hasOwnFile(folder: string): boolean {
  return namesIn(folder).some(mayBeOwnFile);
}

/** A folder that cannot be read is nobody's, since the command may be run anywhere. */
function isTemplateFolder(folder: string): boolean {
  return hasOwnFile(folder) || (namesIn(folder).length > 0 && holdsTerraform(folder));
}

/** Coder ignores the case of a template's name. */
export function foldersNamed(name: string, parents: string[]): string[] {
  return parents.flatMap((parent) =>
    namesIn(parent)
      .filter((it) => it.toLowerCase() === name.toLowerCase())
      .map((it) => join(parent, it)),
  );
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
