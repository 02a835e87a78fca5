// What a review says of one template.
import { isDeepStrictEqual } from "node:util";
import { type Diagnostic, type Diff, isError, type Outcome, OUTCOMES } from "../../../core/index.js";
import type { Snapshot } from "../../../core/snapshots.js";
import { judge } from "../../../core/strictness.js";
import type { Impact } from "../../gate/impact.js";
import { withoutAttributes } from "../push.js";
import type { Subject } from "./subject.js";

export interface Reviewed {
  name: string;
  /** `unknown` if nothing changes as far as can be seen, and something cannot be. */
  status: "new" | "changed" | "unchanged" | "removed" | "unknown" | "error";
  /** The worst that the change does, accepted or not: to real workspaces if they are known, and else to any. */
  outcome: Outcome;
  /** Null without two sides to compare. */
  diff: Diff | null;
  /** The ids of the risks that are accepted. */
  accepted: string[];
  settings: { name: string; before: unknown; after: unknown }[];
  /** What else would be done, and what could not be compared. */
  notes: string[];
  impact?: Impact;
  diagnostics: Diagnostic[];
  /** With their secrets. */
  sides: { before?: Snapshot; after?: Snapshot };
  directory?: string;
}

/** What comparing a template finds. Its diagnostics have been judged. */
export interface Findings extends Partial<Omit<Reviewed, "name" | "status" | "directory">> {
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

export function conclude(subject: Subject, findings: Findings): Reviewed {
  const { diff = null, impact, accepted = [], settings = [], sides = {}, notes = [] } = findings;
  const diagnostics = withoutAttributes([
    ...judge(subject.diagnostics, ...(subject.desired?.strictness ?? [])),
    ...(findings.diagnostics ?? []),
  ]);
  const unknown = [...subject.unknown, ...(findings.unknown ?? [])];
  const statusOf = (): Reviewed["status"] => {
    if (diagnostics.some(isError)) return "error";
    if (findings.isNew) return "new";
    if (findings.hasChanges || diff?.publishes) return "changed";
    return unknown.length > 0 ? "unknown" : "unchanged";
  };
  return {
    name: subject.name,
    directory: subject.directory,
    status: statusOf(),
    outcome: findings.outcome ?? "fine",
    notes:
      unknown.length > 0
        ? [...notes, `Not compared, since only Terraform knows: ${unknown.join(", ")}`]
        : notes,
    diff,
    impact,
    accepted,
    settings,
    diagnostics,
    sides,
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
