// Compares a template with the same one in another checkout. No workspaces are known, so every risk counts.
import { isDeepStrictEqual } from "node:util";
import { checkSnapshot } from "../../../core/evaluated.js";
import { judgeHarm } from "../../../core/gate.js";
import { assess } from "../../../core/impact.js";
import { isError, OUTCOMES, type Risk } from "../../../core/index.js";
import { checkValues, compareWithoutRisks, emptySnapshot, type Snapshot } from "../../../core/snapshots.js";
import { judge } from "../../../core/strictness.js";
import type { RemoteModules } from "../../modules/index.js";
import type { DesiredVersion } from "../../plan.js";
import { type Compared, compareWithModules } from "../compare.js";
import { addedAcceptances, ownAcceptances } from "./acceptances.js";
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
  const outline = (it?: DesiredVersion) => [
    it?.contents?.contentHash,
    snapshotOf(it)?.given,
    it?.provisionerTags,
  ];
  const main = mainEntry(subject);
  if (!base || !isDeepStrictEqual(outline(main), outline(mainEntry(base)))) return main;
  const known = base.desired?.versions?.map(({ contents }) => contents?.contentHash) ?? [];
  return subject.desired?.versions?.find(({ contents }) => !known.includes(contents?.contentHash)) ?? main;
}

/**
 * The risks as the gate will find them, so that an acceptance that is pasted from here fits there. A comparison
 * of two sources knows no provisioner tags.
 */
function withTags({ diff, before, after }: Compared, subject: Subject, base?: Subject): Risk[] {
  const [old = {}, given = {}] = [base && mainEntry(base), mainEntry(subject)].map(
    (it) => it?.provisionerTags,
  );
  const next = subject.desired?.policy.inheritsTags && Object.keys(given).length === 0 ? old : given;
  const isOfTags = ({ code }: Risk) => code === "provisioner-changed";
  if (!base || (isDeepStrictEqual(old, next) && !diff.risks.some(isOfTags))) return diff.risks;
  // The gate has the earlier tags from a job, to which Coder adds these.
  const ofJob = { scope: "organization", owner: "", ...old };
  const { risks } = assess({
    before,
    after,
    isClassic: false,
    provisionerTags: [ofJob, next],
    workspaces: [],
  });
  const all = [...diff.risks.filter((it) => !isOfTags(it)), ...risks.filter(isOfTags)];
  return all.sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome));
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
  const isPromotion = settings.some(({ name, after }) => name === "active" && after);
  const findings = {
    entry,
    isNew: !base,
    hasChanges: settings.length > 0,
    settings,
    unchecked: isPromotion ? "the base does not say which version is live" : undefined,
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
      diff: compareWithoutRisks(old, after),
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
  const risks = withTags(compared, subject, base);
  const verdict = judgeHarm({
    stakes: entry.active ? "activation" : "staged",
    risks,
    accept: [...ownAcceptances(subject, entry), ...terms.accept],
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
    addedAcceptances: addedAcceptances(subject, entry, base, risks),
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
