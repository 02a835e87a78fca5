// What a review, a push or a plan knows of one template's change. `report.ts` makes plain data of it.
import { isDeepStrictEqual } from "node:util";
import { type Diagnostic, type Diff, isError, OUTCOMES } from "../../../core/index.js";
import type { Snapshot } from "../../../core/snapshots.js";
import { judge } from "../../../core/strictness.js";
import type { TemplateFacts } from "../../../report/result.js";
import type { Impact } from "../../gate/impact.js";
import type { DesiredVersion } from "../../plan.js";
import { withoutAttributes } from "../diagnostics.js";
import type { Subject } from "./subject.js";

export interface Reviewed
  extends
    Pick<TemplateFacts, "name" | "status" | "outcome" | "settings" | "notes">,
    Pick<Subject, "directory" | "ownFile"> {
  /** Null without two sides to compare. */
  diff: Diff | null;
  /** The ids of the risks that are accepted. */
  accepted: string[];
  /** By the ids of the risks that they fit, the acceptances that the base does not have. */
  addedAcceptances?: Map<string, string>;
  impact?: Impact;
  /** Why it is not known what the change does to workspaces. */
  unchecked?: string;
  isStaged?: boolean;
  requiresActiveVersion?: boolean;
  classicParameterFlow?: boolean;
  diagnostics: Diagnostic[];
  /** With their secrets. */
  sides: { before?: Snapshot; after?: Snapshot };
  /** Where the files of the earlier side are, if not in Coder or a stack. */
  baseDirectory?: string;
  /** The version that the earlier side is, if it is in Coder. */
  baseVersionId?: string;
  isInStack?: boolean;
}

/** What comparing a template finds. Its diagnostics have been judged. */
export interface Findings extends Partial<Omit<Reviewed, "name" | "status">> {
  /** The one that was compared. */
  entry?: DesiredVersion;
  isNew?: boolean;
  /** Beside those of the diff. */
  hasChanges?: boolean;
  /** What could not be compared, beside the subject's own. */
  unknown?: string[];
  /** The given acceptances that fit one of its risks. */
  used?: string[];
}

/** What a template is compared under. */
export interface Terms {
  /** Its share of the run's acceptances. */
  accept: readonly string[];
  isOneOfSeveral: boolean;
}

export function conclude(subject: Pick<Subject, "name"> & Partial<Subject>, findings: Findings): Reviewed {
  const { entry, isNew, hasChanges, diff = null, notes = [] } = findings;
  const diagnostics = withoutAttributes([
    ...judge(subject.diagnostics ?? [], ...(subject.desired?.strictness ?? [])),
    ...(findings.diagnostics ?? []),
  ]);
  const unknown = [...(subject.unknown ?? []), ...(findings.unknown ?? [])];
  const statusOf = (): Reviewed["status"] => {
    if (diagnostics.some(isError)) return "error";
    if (isNew) return "new";
    if (hasChanges || diff?.publishes) return "changed";
    return unknown.length > 0 ? "unknown" : "unchanged";
  };
  const status = statusOf();
  const onlyTerraform = `only Terraform knows: ${unknown.join(", ")}`;
  const whyUnchecked = () => {
    if (findings.unchecked || findings.impact || isNew) return findings.unchecked;
    if (unknown.length > 0) return onlyTerraform;
    return status === "error" && !diff ? "the template has an error" : undefined;
  };
  return {
    name: subject.name,
    directory: subject.directory,
    ownFile: subject.ownFile,
    baseDirectory: findings.baseDirectory,
    baseVersionId: findings.baseVersionId,
    classicParameterFlow: findings.classicParameterFlow ?? subject.desired?.settings.useClassicParameterFlow,
    isInStack: subject.desired?.policy.remembers,
    status,
    outcome: findings.outcome ?? "fine",
    unchecked: whyUnchecked(),
    isStaged: !!entry && !entry.active && !isNew,
    requiresActiveVersion: findings.requiresActiveVersion,
    notes: unknown.length > 0 ? [...notes, `Not compared, since ${onlyTerraform}`] : notes,
    diff,
    impact: findings.impact,
    accepted: findings.accepted ?? [],
    addedAcceptances: findings.addedAcceptances,
    settings: findings.settings ?? [],
    diagnostics,
    sides: findings.sides ?? {},
  };
}

export function changedSettings(before: object, after: object): Reviewed["settings"] {
  const [old, next] = [
    new Map<string, unknown>(Object.entries(before)),
    new Map<string, unknown>(Object.entries(after)),
  ];
  return [...new Set([...old.keys(), ...next.keys()])]
    .filter((name) => !isDeepStrictEqual(old.get(name), next.get(name)))
    .map((name) => ({ name, before: old.get(name) ?? null, after: next.get(name) ?? null }));
}

const RANKS: Record<Reviewed["status"], number> = {
  error: 0,
  removed: 1,
  changed: 2,
  new: 3,
  unknown: 3,
  unchanged: 4,
};

/** Errors, then removals, then the rest. Within each, the worst outcome comes first. */
export function worstFirst(all: Reviewed[]): Reviewed[] {
  const tier = ({ status }: Reviewed) => Math.min(RANKS[status], RANKS.changed);
  return all.toSorted(
    (a, b) =>
      tier(a) - tier(b) ||
      OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) ||
      RANKS[a.status] - RANKS[b.status] ||
      a.name.localeCompare(b.name, "en"),
  );
}
