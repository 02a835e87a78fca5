// What a plan would do to a template. A review against Coder, a push and a Terraform plan all ask this.
import { type Diff, OUTCOMES } from "../../../core/index.js";
import type { Action } from "../../../core/plan.js";
import { compareWithoutRisks, emptySnapshot } from "../../../core/snapshots.js";
import { destinationOf, foresee } from "../../gate/foresight.js";
import type { Impact } from "../../gate/index.js";
import type { Prepared } from "../../plan.js";
import { isClassicFlow } from "../../settings.js";
import { readVersion } from "../../stored.js";
import { changedSettings, type Findings } from "./reviewed.js";
import { snapshotOf } from "./subject.js";

const NOT_YET_KNOWN = "the version depends on values that are known only at apply, which checks them first";

/** The place of the entry that goes live, or else of the first that gets a version. */
export function changingEntry({ plan, desired, template }: Prepared): number | undefined {
  const entriesOf = (kind: Action["kind"]) =>
    plan.steps.flatMap(({ action }) => (action.kind === kind && "entry" in action ? action.entry : []));
  // An activation of the active version only finishes an earlier run's marks.
  const live = entriesOf("activate").filter((at) => plan.versions[at]?.id !== template?.activeVersionId);
  const unknown = desired.versions?.flatMap((entry, at) => (entry.unknown ? at : [])) ?? [];
  return [...live, ...entriesOf("build"), ...entriesOf("await"), ...unknown][0];
}

function settingsOf({ plan, template, desired }: Prepared): Findings["settings"] {
  if (!template) return changedSettings({}, { ...desired.settings, name: undefined });
  const written = Object.fromEntries(
    plan.steps.flatMap(({ action }) => ("settings" in action ? Object.entries(action.settings) : [])),
  );
  const earlier = Object.entries(template.settings).filter(([key]) => key in written);
  return changedSettings(Object.fromEntries(earlier), written);
}

/** Where they concern several entries, each says which, or one entry's activation would read as another's. */
function stepsOf({ plan }: Prepared, compared: number | undefined): string[] {
  const steps = plan.steps.filter(({ action }) => action.kind !== "configure");
  const entries = new Set(steps.flatMap(({ action }) => ("entry" in action ? action.entry : [])));
  if (entries.size < 2) return steps.map(({ reason }) => reason);
  return [
    ...steps.map(({ action, reason }) =>
      "entry" in action ? `versions[${action.entry}]: ${reason}` : reason,
    ),
    ...(compared === undefined ? [] : [`The lines and outcomes shown are those of versions[${compared}]`]),
  ];
}

/** The risks are the gate's own, so the two versions are evaluated once. */
async function compareEntry(
  prepared: Prepared,
  at: number,
  secrets: string[],
): Promise<Pick<Findings, "diff" | "sides">> {
  const { template, observation, desired, gate } = prepared;
  const entry = desired.versions?.[at];
  const after = snapshotOf(entry);
  const live = template && (await observation.version(template.activeVersionId));
  const before = (live && (await readVersion(observation, live))) ?? undefined;
  if (!after) return { sides: { before } };

  const destination = destinationOf(prepared, at);
  const risks = destination ? await gate.fleet.risksOfChange(destination) : [];
  const otherSecrets = [...(after.contents.otherSecrets ?? []), ...secrets];
  const screened = { ...after, contents: { ...after.contents, otherSecrets } };
  const diff: Diff = { ...compareWithoutRisks(before ?? emptySnapshot(), screened), risks };
  const unknownFiles = entry?.unknownFiles ?? [];
  if (unknownFiles.length === 0) return { diff, sides: { before, after } };
  // Placeholders for what only Terraform knows would show as changes.
  const files = diff.files.filter(({ path }) => !unknownFiles.includes(path));
  return { diff: { publishes: files.length > 0, files, variables: [], risks }, sides: { before } };
}

/** What follows from the gate's measure. */
export function findingsOfImpact(impact: Impact | undefined, diff?: Diff | null): Findings {
  const accepted = impact?.causes.find(({ isAccepted }) => isAccepted)?.risk;
  const harm = impact?.workspaces ? [impact.worst, accepted?.outcome] : [diff?.risks[0]?.outcome];
  return {
    impact,
    outcome: OUTCOMES.find((outcome) => harm.includes(outcome)),
    used: impact?.used,
    accepted: impact?.accepted,
    unchecked: impact && !impact.workspaces ? "the workspaces could not be read" : undefined,
  };
}

/**
 * Its diagnostics are those beyond the plan's own, and have been judged.
 * @param at The entry to compare with the active version. Without one, no file is read for that.
 * @param secrets More to hide in the changed lines.
 */
export async function examine(
  prepared: Prepared,
  at: number | undefined,
  secrets: string[] = [],
): Promise<Findings> {
  const { plan, template, desired } = prepared;
  const { impact, diagnostics } = await foresee(prepared);
  const compared = at === undefined ? {} : await compareEntry(prepared, at, secrets);
  const entry = at === undefined ? undefined : desired.versions?.[at];
  const settings = { ...template?.settings, ...plan.settings };
  const steps = stepsOf(prepared, at);
  return {
    ...compared,
    ...findingsOfImpact(impact, compared.diff),
    ...(template && entry?.unknown && !impact && { unchecked: NOT_YET_KNOWN }),
    entry,
    isNew: !template,
    hasChanges: plan.steps.length > 0,
    baseVersionId: template?.activeVersionId,
    requiresActiveVersion: settings.requireActiveVersion,
    classicParameterFlow: template && isClassicFlow(settings.useClassicParameterFlow),
    settings: settingsOf(prepared),
    notes:
      template && entry && !entry.active && steps.length > 0 ? [...steps, "The active version stays"] : steps,
    diagnostics,
  };
}
