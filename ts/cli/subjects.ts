// What a directory of templates or a synthesized stack puts up for review.
import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { type Contents, failure } from "../core/index.js";
import { readFrontMatter } from "../engine/front-matter.js";
import type { Subject } from "../engine/operations/review/index.js";
import { PUSH } from "../engine/plan.js";
import { readStack, stackFolders } from "../provider/stack.js";
import { entryOf, organizationOf, type ProposalOptions } from "./flags/proposal.js";
import { GivenValues, type OwnValues } from "./flags/variables.js";
import { type Folder, holdsTerraform, noTemplates, readFolders, templateFolders } from "./repository.js";

const WHICH_BASE =
  "Give the same folder in the other checkout. If the change adds that folder, give an empty one.";

export interface Subjects {
  subjects: Subject[];
  /** Those of another checkout. Without them, the comparison is with Coder. */
  bases?: Subject[];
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

export async function readSubjects(
  path: string,
  base: string | undefined,
  options: ProposalOptions,
): Promise<Subjects> {
  const given = new GivenValues(options);
  const read = async (place: string, isBase: boolean): Promise<Subject[]> => {
    const stacks = stackFolders(place);
    if (stacks.length > 0) return ofStacks(stacks, options);
    const folders = await readFolders(place, isBase ? { ...options, project: undefined } : options);
    const all = folders.map(({ contents }) => contents);
    // A value may be for a variable that the change adds, so the base need not declare it.
    const values = isBase || all.length === 0 ? all.map((it) => given.declaredBy(it)) : given.shareAmong(all);
    return folders.map((folder, at) => ofFolder(folder, values[at]!, options));
  };
  const subjects = await read(path, false);
  if (base !== undefined && !existsSync(base))
    throw failure("unreadable", `the base ${JSON.stringify(base)} does not exist`, WHICH_BASE);
  const bases = base === undefined ? undefined : await read(base, true);
  if (subjects.length === 0 && !bases?.length) throw noTemplates(path);
  if (base !== undefined && bases) requireCounterpart(path, base, subjects, bases);
  return { subjects, bases };
}

function ofStacks(stacks: string[], options: ProposalOptions): Subject[] {
  const { failOn, silence, variable, variablesFile, resetVar } = options;
  if (variable ?? variablesFile ?? resetVar)
    throw failure("invalid-stack", "a stack has its own values", "Give them as tfVars.");
  return stacks.flatMap(readStack).map(({ desired, isAbandonable, ...rest }) => ({
    ...rest,
    desired: { ...desired, strictness: [{ failOn, silence }, ...(desired.strictness ?? [])] },
    isDeletedIfRemoved: !isAbandonable,
  }));
}

function ofFolder(folder: Folder, values: OwnValues, options: ProposalOptions): Subject {
  const { name, directory, contents, ownFile, errors } = folder;
  const { failOn, silence } = options;
  const desiredOf = (contents: Contents) => ({
    settings: { ...readFrontMatter(contents).settings, name },
    versions: [entryOf(contents, values, ownFile)],
    organization: organizationOf(ownFile, options),
    policy: PUSH,
    strictness: [{ failOn, silence }],
  });
  return {
    name,
    directory,
    ownFile,
    desired: contents && desiredOf(contents),
    unknown: [],
    isDeletedIfRemoved: false,
    diagnostics: [...errors, ...(contents ? [...contents.diagnostics, ...values.diagnostics] : [])],
  };
}

/** Against the wrong folder every template would be new, and no removal or risk would show. */
function requireCounterpart(path: string, base: string, subjects: Subject[], bases: Subject[]): void {
  const names = new Set(subjects.map(({ name }) => name.toLowerCase()));
  if (bases.some(({ name }) => names.has(name.toLowerCase()))) return;

  const parts = resolve(path).split(sep).filter(Boolean);
  const inside = parts.map((_, at) => join(base, ...parts.slice(at)));
  const meant = inside.find((it) => existsSync(it) && holdsTemplates(it));
  const isBeforeFirst =
    stackFolders(base).length > 0 ||
    basename(resolve(base)) === parts.at(-1) ||
    readdirSync(base).length === 0;
  if (!meant && (bases.length > 0 || isBeforeFirst)) return;
  throw failure(
    "no-templates",
    `the base ${JSON.stringify(base)} holds none of the templates of ${JSON.stringify(path)}`,
    meant ? `Did you mean ${JSON.stringify(meant)}?` : WHICH_BASE,
  );
}
