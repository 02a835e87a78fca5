// Compares each template with Coder, or with another checkout. It writes nothing.
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import {
  checkContents,
  type Diagnostic,
  type Diff,
  isError,
  type Outcome,
  OUTCOMES,
} from "../../core/index.js";
import { compare, emptySnapshot, type Snapshot } from "../../core/snapshots.js";
import { judge } from "../../core/strictness.js";
import { type Deployment, findTemplate } from "../../engine/deployment.js";
import { checksOf, impactOf } from "../../engine/gate/foresight.js";
import type { Impact } from "../../engine/gate/impact.js";
import { viewOf } from "../../engine/observation.js";
import { type DesiredTemplate, prepare } from "../../engine/plan.js";
import { readVersion } from "../../engine/stored.js";
import { withoutAttributes } from "../../engine/operations/push.js";
import { errorsOf } from "../repository.js";
import { mainEntry, snapshotOf, type Subject } from "./subjects.js";

const PARALLEL_TEMPLATES = 16;
const ORDER = ["error", "removed", ...OUTCOMES.slice(0, -1), "changed", "new", "unchanged"];

export interface Reviewed {
  name: string;
  /** `unknown` if nothing changes as far as can be seen, and something cannot be. */
  status: "new" | "changed" | "unchanged" | "removed" | "unknown" | "error";
  /** The worst that the change does: to real workspaces if they are known, and else to any. */
  outcome: Outcome;
  /** Null without two sides to compare. */
  diff: Diff | null;
  settings: { name: string; before: unknown; after: unknown }[];
  /** What else would be done, and what could not be compared. */
  notes: string[];
  impact?: Impact;
  diagnostics: Diagnostic[];
  /** With their secrets. */
  sides: { before?: Snapshot; after?: Snapshot };
  directory?: string;
}

type Found = Partial<Omit<Reviewed, "status">> & { isNew: boolean; hasChanges: boolean; isClassic?: boolean };

function finish(subject: Subject, { isNew, hasChanges, isClassic, sides = {}, ...found }: Found): Reviewed {
  const { name, desired, directory, unknown } = subject;
  const diff = sides.after
    ? compare(sides.before ?? emptySnapshot(), sides.after, { classicParameterFlow: isClassic }).diff
    : null;
  const diagnostics = withoutAttributes([
    ...judge(subject.diagnostics, ...(desired?.strictness ?? [])),
    ...(found.diagnostics ?? []),
  ]);
  const notes = [
    ...(found.notes ?? []),
    ...(unknown.length > 0 ? [`Not compared, since only Terraform knows: ${unknown.join(", ")}`] : []),
  ];
  const isChanged = hasChanges || diff?.publishes;
  const status = diagnostics.some(isError)
    ? "error"
    : isNew
      ? "new"
      : isChanged
        ? "changed"
        : unknown.length > 0
          ? "unknown"
          : "unchanged";
  const outcome = found.impact?.workspaces ? found.impact.worst : (diff?.risks[0]?.outcome ?? "fine");
  return { settings: [], ...found, name, status, outcome, diff, notes, diagnostics, sides, directory };
}

function changedSettings(before: object, after: object): Reviewed["settings"] {
  const [old, next] = [before, after] as Record<string, unknown>[];
  const names = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  return names
    .filter((name) => !isDeepStrictEqual(old![name], next![name]))
    .map((name) => ({ name, before: old![name] ?? null, after: next![name] ?? null }));
}

export function worstFirst(all: Reviewed[]): Reviewed[] {
  const rank = ({ status, outcome }: Reviewed) =>
    Math.min(
      ...[status === "unknown" ? "new" : status, outcome]
        .map((it) => ORDER.indexOf(it))
        .filter((at) => at >= 0),
    );
  return all.toSorted((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, "en"));
}

async function withCoder(deployment: Deployment, subject: Subject): Promise<Found> {
  const { name, desired, url } = subject;
  const unseen = { isNew: false, hasChanges: false };
  if (!desired?.settings.name || subject.diagnostics.some(isError)) return unseen;
  if (url && URL.parse(url.includes("://") ? url : `https://${url}`)?.origin !== deployment.url) {
    subject.unknown.push("its state, since its provider names another deployment");
    return unseen;
  }
  const found = await findTemplate(
    deployment,
    desired.organization ? `${desired.organization}/${name}` : name,
  );
  const template = found ? viewOf(found) : undefined;
  const prepared = await prepare(deployment, desired, { template, applying: false });
  const { plan, observation } = prepared;

  // A value that only Terraform knows was left out of the plan, and so looks missing or inherited there.
  const isSound = ({ code, summary }: Diagnostic) =>
    !code.startsWith("variable-") ||
    !subject.unknown.some((it) => summary.includes(`"${it.replace("the variable ", "")}"`));
  const entry = mainEntry(subject);
  const live = template && entry && (await observation.version(template.activeVersionId));
  const activation = plan.steps.map(({ action }) => action).find((it) => it.kind === "activate");
  const [before, impact] = await Promise.all([
    live ? readVersion(observation, live) : null,
    activation && impactOf(prepared, activation.entry, "planned"),
  ]);
  const written = Object.assign(
    {},
    ...plan.steps.map(({ action }) => ("settings" in action ? action.settings : {})),
  ) as object;
  const earlier = Object.entries(template?.settings ?? {}).filter(([key]) => key in written);
  return {
    ...{
      isNew: !template,
      hasChanges: plan.steps.length > 0,
      isClassic: template?.settings.useClassicParameterFlow,
      impact,
    },
    sides: { before: before ?? undefined, after: snapshotOf(entry) },
    settings: template
      ? changedSettings(Object.fromEntries(earlier), written)
      : changedSettings({}, { ...desired.settings, name: undefined }),
    notes: plan.steps.filter(({ action }) => action.kind !== "configure").map(({ reason }) => reason),
    diagnostics: [
      ...judge(plan.diagnostics.filter(isSound), ...(desired.strictness ?? [])),
      ...checksOf(prepared),
      ...(impact?.diagnostics ?? []),
    ],
  };
}

export async function reviewWithCoder(deployment: Deployment, subjects: Subject[]): Promise<Reviewed[]> {
  const failed = (error: unknown): Found => ({
    isNew: false,
    hasChanges: false,
    diagnostics: [...errorsOf(error)],
  });
  const review = async (subject: Subject) =>
    finish(subject, await withCoder(deployment, subject).catch(failed));
  return worstFirst(await pLimit(PARALLEL_TEMPLATES).map(subjects, review));
}

/** All that a deploy heeds beside the files and values of the main entry. */
function declarations(subject: Subject): object {
  const { settings, acl, versions = [], policy } = subject.desired ?? ({} as Partial<DesiredTemplate>);
  const main = mainEntry(subject);
  const others = versions
    .filter((it) => it !== main)
    .map((it) => it.contents?.contentHash.slice(0, 12) ?? "unknown");
  const unlessEmpty = (it: object = {}) => (Object.keys(it).length > 0 ? it : undefined);
  const rest = {
    provisionerTags: unlessEmpty(main?.provisionerTags),
    triggers: unlessEmpty(main?.triggers),
    otherVersions: unlessEmpty(others),
  };
  return { ...(policy?.managesSettings && settings), name: undefined, acl, active: main?.active, ...rest };
}

export function reviewWithBase(subjects: Subject[], bases: Subject[]): Reviewed[] {
  const keyOf = ({ name, desired, url }: Subject) => `${url} ${desired?.organization} ${name.toLowerCase()}`;
  const earlier = new Map(bases.map((it) => [keyOf(it), it]));
  const reviewed = subjects.map((subject) => {
    const base = earlier.get(keyOf(subject));
    earlier.delete(keyOf(subject));
    const [before, after] = [base && snapshotOf(mainEntry(base)), snapshotOf(mainEntry(subject))];
    const settings = subject.desired
      ? changedSettings(base?.desired ? declarations(base) : {}, declarations(subject)).filter(
          (it) => base?.desired || it.name !== "active",
        )
      : [];
    const isTouched = after && after.contents.contentHash !== before?.contents.contentHash;
    return finish(subject, {
      ...{
        isNew: !base,
        hasChanges: settings.length > 0,
        isClassic: subject.desired?.settings.useClassicParameterFlow,
        settings,
      },
      sides: { before, after },
      notes: base && !base.desired ? ["The base has errors, so everything counts as new"] : [],
      diagnostics: isTouched
        ? judge(checkContents(after.contents, after.given), ...(subject.desired?.strictness ?? []))
        : [],
    });
  });
  const removed = [...earlier.values()].map(({ name, isDeletedIfRemoved }): Reviewed => {
    const notes = [
      isDeletedIfRemoved ? "A deploy deletes it in Coder, with all its versions" : "It stays in Coder",
    ];
    return {
      name,
      status: "removed",
      outcome: "fine",
      diff: null,
      settings: [],
      notes,
      diagnostics: [],
      sides: {},
    };
  });
  return worstFirst([...reviewed, ...removed]);
}
