// A directory in which each folder that holds Terraform is the template of that name.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { mayDeclare } from "../core/declarations.js";
import { type Diagnostic, DiagnosticError, failure, isError } from "../core/index.js";
import { checkTemplate } from "../core/plan.js";
import { systemReason } from "../engine/sources.js";
import { readPairs } from "./flags/values.js";
import type { Proposal } from "../engine/operations/push.js";
import { type ProposalOptions, readProposal } from "./flags/proposal.js";

export interface Member {
  name: string;
  directory: string;
  /** Absent if it has errors. */
  proposal?: Proposal;
  errors: readonly Diagnostic[];
}

export function holdsTerraform(folder: string): boolean {
  try {
    return readdirSync(folder).some((name) => /^[^.].*\.tf(\.json)?$/.test(name));
  } catch {
    // Reading it as a template will say what is wrong.
    return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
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

/** A failure that concerns one template, as its diagnostics. */
export function errorsOf(error: unknown): readonly Diagnostic[] {
  if (error instanceof DiagnosticError) return error.diagnostics;
  throw error;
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

/** Reads every template. Each gets only the values that it declares, unless none declares one. */
export async function readRepository(directory: string, options: ProposalOptions): Promise<Member[]> {
  const names = templateFolders(directory);
  const members: Member[] = [];
  for (const name of names) {
    const member = { name, directory: join(directory, name) };
    try {
      checkName(name, names);
      members.push({
        ...member,
        errors: [],
        proposal: await readProposal(member.directory, options, () => true),
      });
    } catch (error) {
      members.push({ ...member, errors: errorsOf(error) });
    }
  }

  const entries = members.flatMap(({ proposal }) => proposal?.entry ?? []);
  const given = [...Object.keys(entries[0]?.tfVars ?? {}), ...(options.resetVar ?? [])];
  const takers = new Map(
    given.map((name) => [name, entries.filter(({ contents }) => mayDeclare(contents.module, name))]),
  );
  for (const entry of entries) {
    const isKept = (name: string) => takers.get(name)?.length === 0 || takers.get(name)?.includes(entry);
    entry.tfVars = Object.fromEntries(Object.entries(entry.tfVars ?? {}).filter(([name]) => isKept(name)));
    entry.reset = entry.reset?.filter(isKept);
  }
  // As for one template, a comma before a name that nothing declares could mean either.
  readPairs("--variable", options.variable, (name) => takers.get(name)?.length !== 0);
  return members;
}
