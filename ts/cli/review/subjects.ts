// What a directory of templates or a synthesized stack asks for.
import { type Diagnostic, failure } from "../../core/index.js";
import type { Snapshot } from "../../core/snapshots.js";
import { type DesiredTemplate, type DesiredVersion, PUSH } from "../../engine/plan.js";
import { readStack, stackFolders } from "../../provider/stack.js";
import { readFrontMatter } from "../../engine/front-matter.js";
import type { ProposalOptions } from "../flags/proposal.js";
import { holdsTerraform, readRepository, templateFolders } from "../repository.js";

export interface Subject {
  name: string;
  /** Absent if its errors keep it from being read. */
  desired?: DesiredTemplate;
  /** Where its files are, unless they are staged in a stack. */
  directory?: string;
  url?: string;
  /** What only Terraform can work out. */
  unknown: string[];
  /** Removing it from its stack deletes it in Coder. */
  isDeletedIfRemoved: boolean;
  diagnostics: readonly Diagnostic[];
}

/** Whether `path` is to be reviewed as many templates, and is not one itself. */
export function holdsTemplates(path: string): boolean {
  try {
    return (
      stackFolders(path).some((it) => readStack(it).length > 0) ||
      (!holdsTerraform(path) && templateFolders(path).length > 0)
    );
  } catch {
    // Reading it as one template will say what is wrong.
    return false;
  }
}

export async function readSubjects(path: string, options: ProposalOptions): Promise<Subject[]> {
  const { failOn, silence, variable, variablesFile, resetVar } = options;
  const stacks = stackFolders(path);
  if (stacks.length > 0) {
    if (variable ?? variablesFile ?? resetVar)
      throw failure("invalid-stack", "a stack has its own values", "Give them as tfVars.");
    return stacks.flatMap(readStack).map(({ desired, isAbandonable, ...rest }) => {
      const versions = desired.versions?.map((it) => ({
        ...it,
        accept: [...(it.accept ?? []), ...(options.accept ?? [])],
      }));
      const strictness = [{ failOn, silence }, ...(desired.strictness ?? [])];
      return { ...rest, desired: { ...desired, versions, strictness }, isDeletedIfRemoved: !isAbandonable };
    });
  }
  return (await readRepository(path, options)).map(({ name, directory, proposal, errors }) => ({
    ...{ name, directory, unknown: [], isDeletedIfRemoved: false, diagnostics: proposal?.warnings ?? errors },
    desired: proposal && {
      settings: { ...readFrontMatter(proposal.entry.contents).settings, name },
      versions: [proposal.entry],
      policy: PUSH,
      strictness: [{ failOn, silence }],
    },
  }));
}

/** The entry that is shown in full: the active one, or else the first. */
export function mainEntry({ desired }: Subject): DesiredVersion | undefined {
  return desired?.versions?.find(({ active }) => active) ?? desired?.versions?.[0];
}

export function snapshotOf(entry?: DesiredVersion): Snapshot | undefined {
  return (
    entry?.contents && {
      contents: entry.contents,
      given: { ...entry.tfVars, ...entry.sensitiveTfVars },
      reset: entry.reset,
    }
  );
}
