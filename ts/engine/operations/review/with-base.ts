// Compares a template with the same one in another checkout. No workspaces are known, so every risk counts.
import { isDeepStrictEqual } from "node:util";
import { checkSnapshot } from "../../../core/evaluated.js";
import { judgeHarm } from "../../../core/gate.js";
import { isError } from "../../../core/index.js";
import { checkValues, emptySnapshot, type Snapshot } from "../../../core/snapshots.js";
import { judge } from "../../../core/strictness.js";
import type { RemoteModules } from "../../modules/index.js";
import type { DesiredVersion } from "../../plan.js";
import { compareWithModules, compareWithoutRisks } from "../compare.js";
import { acceptedBy, ownAcceptances } from "./acceptances.js";
import { changedSettings, type Findings, type Reviewed, type Terms } from "./reviewed.js";
import { mainEntry, snapshotOf, type Subject } from "./subject.js";

/** Equal for two states of one template. A folder stays the same one when its own file names an organization. */
export function keyOf({ name, desired, url, directory }: Subject): string {
  return JSON.stringify([url, directory ? undefined : desired?.organization, name.toLowerCase()]);
}

/** All that a deploy heeds beside the files and values of the main entry. */
function declarations(subject?: Subject): object {
  if (!subject?.desired) return {};
  const { settings, acl, versions = [], policy, organization } = subject.desired;
  const main = mainEntry(subject);
  const others = versions
    .filter((it) => it !== main)
    .map(
      ({ name, contents }) => `${name ?? "a version"} (${contents?.contentHash.slice(0, 12) ?? "unknown"})`,
    );
  const unlessEmpty = (it: object = {}) => (Object.keys(it).length > 0 ? it : undefined);
  return {
    ...(policy.managesSettings ? settings : {}),
    name: undefined,
    organization,
    acl,
    test: main?.test,
    rollout: subject.ownFile?.rollout,
    active: main?.active,
    provisionerTags: unlessEmpty(main?.provisionerTags),
    triggers: unlessEmpty(main?.triggers),
    otherVersions: unlessEmpty(others),
  };
}

/** The main entry or, if that stays as it is, another one with files that the base does not have. */
function changedEntry(subject: Subject, base?: Subject): DesiredVersion | undefined {
  const outline = (it?: DesiredVersion) => [it?.contents?.contentHash, snapshotOf(it)?.given];
  const main = mainEntry(subject);
  if (!base || !isDeepStrictEqual(outline(main), outline(mainEntry(base)))) return main;
  const known = base.desired?.versions?.map(({ contents }) => contents?.contentHash) ?? [];
  return subject.desired?.versions?.find(({ contents }) => !known.includes(contents?.contentHash)) ?? main;
}

/** Two sources do not show all that an update does. */
function whyUnchecked(settings: Reviewed["settings"]): string | undefined {
  const changed = (wanted: string) => settings.find(({ name }) => name === wanted);
  if (changed("provisionerTags")) return "new provisioner tags can be judged only against Coder";
  return changed("active")?.after ? "the base does not say which version is live" : undefined;
}

export async function compareWithBase(
  subject: Subject,
  base: Subject | undefined,
  modules: RemoteModules,
  terms: Terms,
): Promise<Findings> {
  const { desired } = subject;
  if (!desired) return { isNew: !base };
  const entry = changedEntry(subject, base);
  const [before, after] = [base && snapshotOf(mainEntry(base)), snapshotOf(entry)];
  const settings = changedSettings(declarations(base), declarations(subject)).filter(
    ({ name }) => base?.desired || name !== "active",
  );
  const findings = {
    entry,
    isNew: !base,
    hasChanges: settings.length > 0,
    settings,
    unchecked: base && whyUnchecked(settings),
    sides: { before, after },
    baseDirectory: base?.directory,
  };
  if (!entry || !after) return findings;

  const filter = { classicParameterFlow: desired.settings.useClassicParameterFlow };
  const old = before ?? emptySnapshot();
  // What does not parse would seem to be removed, and nothing of it can be published anyway.
  if (subject.diagnostics.some(isError))
    return {
      ...findings,
      unchecked: "the template has an error",
      diff: { ...compareWithoutRisks(old, after), risks: [] },
    };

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
    const notes = ["The base cannot be read, so everything counts as new"];
    return {
      ...findings,
      sides,
      diff,
      outcome: "unknown",
      unchecked: "the base cannot be read",
      notes,
      diagnostics: checks,
    };
  }
  const own = ownAcceptances(subject, entry);
  const earlier = ownAcceptances(base, base && mainEntry(base));
  const added = own.filter((it) => !earlier.includes(it));
  const verdict = judgeHarm({
    stakes: entry.active ? "activation" : "staged",
    risks: diff.risks,
    accept: [...own, ...terms.accept],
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
    acceptedByChange: acceptedBy(added, diff.risks, subject.name),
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
