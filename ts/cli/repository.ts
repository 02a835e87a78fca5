// A directory in which each folder that holds Terraform is the template of that name.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Contents, type Diagnostic, DiagnosticError, failure, isError } from "../core/index.js";
import { checkTemplate } from "../core/plan.js";
import { shareSecrets } from "../core/secrets.js";
import { errorsOf } from "../engine/operations/diagnostics.js";
import { systemReason } from "../engine/sources.js";
import type { Proposal } from "../engine/operations/push.js";
import type { OwnFile } from "../engine/own-file.js";
import { ownFileOf, proposalOf, type ProposalOptions } from "./flags/proposal.js";
import { readSource, type SourceOptions } from "./flags/source.js";
import { GivenValues } from "./flags/variables.js";

export interface Folder {
  name: string;
  directory: string;
  /** Absent if it cannot be read. */
  contents?: Contents;
  ownFile?: OwnFile;
  /** Beside those of its contents. */
  errors: readonly Diagnostic[];
}

export interface Member extends Folder {
  /** Absent if it has errors, which are then all in `errors`. */
  proposal?: Proposal;
}

export function holdsTerraform(folder: string): boolean {
  try {
    return readdirSync(folder).some((name) => /^[^.].*\.tf(\.json)?$/.test(name));
  } catch (error) {
    // Otherwise it may be one, and reading it as a template will say what is wrong.
    return !["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
  }
}

/** Sorted. It may be empty. */
export function templateFolders(directory: string): string[] {
  try {
    return readdirSync(directory)
      .filter((name) => !name.startsWith(".") && holdsTerraform(join(directory, name)))
      .sort();
  } catch (error) {
    throw failure("unreadable", `Cannot read ${JSON.stringify(directory)}: ${systemReason(error)}`);
  }
}

export function noTemplates(directory: string): DiagnosticError {
  const hint = holdsTerraform(directory)
    ? "It looks like one template. Give the folder above it."
    : "Each template is a folder with a .tf file in it.";
  return failure("no-templates", `no folder of ${JSON.stringify(directory)} holds a template`, hint);
}

function checkName(name: string, all: readonly string[]): void {
  const fault = checkTemplate({ name }).find(isError);
  if (fault)
    throw failure(
      fault.code,
      `the folder ${JSON.stringify(name)} is no valid name for a template`,
      `${fault.detail} Rename it, or move it elsewhere.`,
    );
  const twin = all.find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
  if (twin)
    throw failure(
      "declared-twice",
      `the folders ${name} and ${twin} name one template, since Coder ignores case`,
    );
}

/** Reads each template's files. One that fails stops no other. */
export async function readFolders(directory: string, options: SourceOptions): Promise<Folder[]> {
  const names = templateFolders(directory);
  const folders: Folder[] = [];
  for (const name of names) {
    const folder: Folder = { name, directory: join(directory, name), errors: [] };
    try {
      folder.contents = (await readSource(folder.directory, options)).contents;
      checkName(name, names);
      folder.ownFile = ownFileOf(folder.directory, options);
    } catch (error) {
      folder.errors = errorsOf(error);
    }
    folders.push(folder);
  }
  return folders;
}

/** Reads every template, with the values that it declares. Throws if a flag names a variable that none does. */
export async function readRepository(directory: string, options: ProposalOptions): Promise<Member[]> {
  const given = new GivenValues(options);
  const folders = await readFolders(directory, options);
  if (folders.length === 0) return [];
  const values = given.shareAmong(folders.map(({ contents }) => contents));
  shareSecrets(
    folders.flatMap(({ contents }, at) => (contents ? { contents, given: values[at]!.tfVars } : [])),
  );
  return folders.map((folder, at): Member => {
    const { contents, ownFile } = folder;
    if (!contents || folder.errors.length > 0) return folder;
    try {
      return { ...folder, proposal: proposalOf({ contents, ownFile }, values[at]!, options) };
    } catch (error) {
      return { ...folder, errors: errorsOf(error) };
    }
  });
}
