// Finds which option made a workspace fail, and says so.
import type { Diagnostic } from "../../core/index.js";
import { type FreshTrial, type OptionInUse, suspectOptions } from "../../core/testing.js";
import type { PreparedTest } from "./preparation.js";
import type { Rehearsal } from "./report.js";

/** Each takes a quarter of the suspects that are left. */
const MOST_ROUNDS = 3;
const MOST_NAMED = 6;

/** As opposed to a failure of ours, such as a lost connection or a workspace that could not be deleted. */
export function isTheVersions({ code }: Diagnostic): boolean {
  return code === "test-failed" || code === "test-timeout";
}

/**
 * In words: the options of `failed` that no workspace has passed with or, where each has, those that fail together.
 *
 * @param probe Runs a further workspace. Without it, none is run.
 */
export async function blame(
  { tested, isClassic, workspaces }: PreparedTest,
  failed: FreshTrial,
  passed: FreshTrial[],
  probe?: (trial: FreshTrial) => Promise<Rehearsal>,
): Promise<string> {
  for (let round = 0; ; round++) {
    const { suspects, together, probes } = suspectOptions({ tested, isClassic, workspaces, failed, passed });
    const blamed = describeOptions(suspects) + describeCombination(together);
    if (!probe || probes.length === 0 || round === MOST_ROUNDS) return blamed;
    const results = await Promise.all(probes.map(probe));
    passed = [...passed, ...probes.filter((_, at) => results[at]!.status === "passed")];
    const failedToo = probes.find((_, at) => results[at]!.diagnostics.some(isTheVersions));
    if (failedToo) failed = failedToo;
    else if (together !== null || results.some(({ status }) => status !== "passed")) return blamed;
  }
}

function describeCombination(workspaces: number | null): string {
  if (workspaces === null) return "";
  const owners = workspaces === 1 ? "1 workspace has" : `${workspaces} workspaces have`;
  const advice = workspaces === 0 ? ", so a precondition could rule that out" : "";
  return ` (only together, it seems: ${owners} them all${advice})`;
}

function describe({ parameter, value, workspaces }: OptionInUse): string {
  const users = workspaces === 1 ? "1 workspace uses" : `${workspaces} workspaces use`;
  return `"${value}" of "${parameter}", which ${workspaces === 0 ? "is the new default" : users}`;
}

/** Such as `the option "l" of "size", which 3 workspaces use`. Empty for none. */
export function describeOptions(options: readonly OptionInUse[]): string {
  if (options.length === 0) return "";
  const more = options.length > MOST_NAMED ? `; and ${options.length - MOST_NAMED} more` : "";
  return `the option${options.length > 1 ? "s" : ""} ${options.slice(0, MOST_NAMED).map(describe).join("; ")}${more}`;
}

/** Adds to the rehearsal's failure what its workspace had. */
export function failingWith(rehearsal: Rehearsal, what: string): Rehearsal {
  const named = (it: Diagnostic) =>
    what && isTheVersions(it) ? { ...it, summary: `${it.summary}, with ${what}` } : it;
  return { ...rehearsal, diagnostics: rehearsal.diagnostics.map(named) };
}
