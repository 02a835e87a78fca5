// Compares a template with the same one in another checkout. No workspaces are known, so every risk counts.
import { checkSnapshot } from "../../../core/evaluated.js";
import { judgeHarm } from "../../../core/gate.js";
import { isError } from "../../../core/index.js";
import { checkValues, compare, emptySnapshot, type Snapshot } from "../../../core/snapshots.js";
import { judge } from "../../../core/strictness.js";
import type { RemoteModules } from "../../modules/index.js";
import { compareWithModules } from "../compare.js";
import { changedSettings, type Findings, type Reviewed, type Terms } from "./reviewed.js";
import { mainEntry, snapshotOf, type Subject } from "./subject.js";

/** Equal for two states of one template. */
export function keyOf({ name, desired, url }: Subject): string {
  return JSON.stringify([url, desired?.organization, name.toLowerCase()]);
}

/** All that a deploy heeds beside the files and values of the main entry. */
function declarations(subject?: Subject): object {
  if (!subject?.desired) return {};
  const { settings, acl, versions = [], policy } = subject.desired;
  const main = mainEntry(subject);
  const others = versions
    .filter((it) => it !== main)
    .map((it) => it.contents?.contentHash.slice(0, 12) ?? "unknown");
  const unlessEmpty = (it: object = {}) => (Object.keys(it).length > 0 ? it : undefined);
  return {
    ...(policy.managesSettings ? settings : {}),
    name: undefined,
    acl,
    active: main?.active,
    provisionerTags: unlessEmpty(main?.provisionerTags),
    triggers: unlessEmpty(main?.triggers),
    otherVersions: unlessEmpty(others),
  };
}

export async function compareWithBase(
  subject: Subject,
  base: Subject | undefined,
  modules: RemoteModules,
  terms: Terms,
): Promise<Findings> {
  const { desired } = subject;
  if (!desired) return { isNew: !base };
  const entry = mainEntry(subject);
  const [before, after] = [base && snapshotOf(mainEntry(base)), snapshotOf(entry)];
  const settings = changedSettings(declarations(base), declarations(subject)).filter(
    ({ name }) => base?.desired || name !== "active",
  );
  const findings = { isNew: !base, hasChanges: settings.length > 0, settings, sides: { before, after } };
  if (!entry || !after) return findings;

  const filter = { classicParameterFlow: desired.settings.useClassicParameterFlow };
  const old = before ?? emptySnapshot();
  // What does not parse would seem to be removed, and nothing of it can be published anyway.
  if (subject.diagnostics.some(isError))
    return { ...findings, diff: { ...compare(old, after, filter).diff, risks: [] } };

  const side = (snapshot: Snapshot) => ({ snapshot, withModules: () => modules.attach(snapshot) });
  const compared = await compareWithModules(side(old), side(after), filter);
  const { diff } = compared;
  const sides = { before: before && compared.before, after: compared.after };
  const { strictness = [] } = desired;
  const mistyped = checkValues(after).filter(({ code }) => code === "wrong-value-type");
  const checks = judge(
    [...mistyped, ...(diff.publishes ? checkSnapshot(compared.after) : [])],
    ...strictness,
  );
  if (base && !before) {
    const notes = ["The base cannot be read, so everything counts as new and no risk can be seen"];
    return { ...findings, sides, diff, outcome: "unknown", notes, diagnostics: checks };
  }
  const verdict = judgeHarm({
    stakes: entry.active ? "activation" : "staged",
    risks: diff.risks,
    accept: [...(desired.accept ?? []), ...(entry.accept ?? []), ...terms.accept],
    strictness,
    template: subject.name,
    isOneOfSeveral: terms.isOneOfSeveral,
    isTested: !!entry.test,
  });
  return {
    ...findings,
    sides,
    diff: { ...diff, risks: verdict.risks },
    outcome: verdict.outcomes[0],
    used: verdict.used,
    accepted: verdict.causes.filter(({ isAccepted }) => isAccepted).map(({ risk }) => risk.id),
    diagnostics: [...checks, ...verdict.diagnostics],
  };
}

/** Of a template that only the base has. */
export function removal({ name, isDeletedIfRemoved }: Subject): Reviewed {
  return {
    name,
    status: "removed",
    outcome: "fine",
    diff: null,
    accepted: [],
    settings: [],
    notes: [isDeletedIfRemoved ? "A deploy deletes it in Coder, with all its versions" : "It stays in Coder"],
    diagnostics: [],
    sides: {},
  };
}
