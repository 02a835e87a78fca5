// What a change comes to, as plain data. `review --json` prints it, and every other view is made from it.
import type { Diagnostic, FileChange, Outcome, Risk, VariableChange } from "../core/api.js";

/**
 * Worst first. `blocked` has an error. `loss` lets one through, and `caution` lesser harm. `unchecked` shows no
 * harm, but proves nothing. `safe` is a proof.
 */
export const LEVELS = ["blocked", "loss", "caution", "unchecked", "safe", "unchanged"] as const;

export type Level = (typeof LEVELS)[number];

export interface Verdict {
  /** One sentence. */
  verdict: string;
  level: Level;
}

export interface ReviewReport extends Verdict {
  /** Worst first. */
  templates: TemplateReport[];
  /** Those that concern no one template. */
  diagnostics: ShownDiagnostic[];
}

export interface TemplateReport extends TemplateFacts, Verdict {}

export interface TemplateFacts {
  name: string;
  /** `unknown` if nothing changes as far as can be seen, and something cannot be. */
  status: "new" | "changed" | "unchanged" | "removed" | "unknown" | "error";
  /** The worst that the change does, accepted or not: to real workspaces if they are known, and else to any. */
  outcome: Outcome;
  /** Why it is not known what the change does to workspaces. Null if it is. */
  unchecked: string | null;
  /** The version is not activated, so it hurts nobody yet. */
  staged: boolean;
  /** Null without two sides to compare. */
  publishes: boolean | null;
  files: FileChange[];
  variables: VariableChange[];
  /** Of the change, for any workspace. Worst first. */
  risks: ShownRisk[];
  /** Null unless real workspaces were judged. */
  impact: ImpactReport | null;
  settings: { name: string; before: unknown; after: unknown }[];
  /** What would be done, and what could not be compared. */
  notes: string[];
  diagnostics: ShownDiagnostic[];
}

export interface ImpactReport {
  counts: Counts;
  /** Worst first. */
  causes: Cause[];
  /** No workspace is missing or unreadable. */
  complete: boolean;
  /** A workspace that cannot update cannot start either. */
  requiresActiveVersion: boolean;
}

export type Counts = Record<Outcome | "total", number>;

export interface ShownDiagnostic extends Diagnostic {
  /** Of its line, on GitHub. */
  url?: string;
}

export interface ShownRisk extends Risk {
  accepted: boolean;
  /** The acceptance of it that the change under review adds, as that is written. */
  addedAcceptance?: string;
  /** The rollout of this run is given the answers that it asks for, or told to carry the value. */
  leftToRollout?: boolean;
  /** What accepts it. Absent if it needs nothing, or the template has no place for it. */
  paste?: Paste;
  /** Of its line, on GitHub. */
  url?: string;
}

export interface Paste {
  /** Where it goes, to follow "add this to". */
  into: string;
  language: "yaml" | "ts";
  text: string;
}

/** A risk that real workspaces have. */
export interface Cause extends ShownRisk {
  count: number;
  /** Of those, the ones to which an update to the active version does not do this already. */
  newCount: number;
  /** Of those, the ones that update by themselves. */
  automaticCount: number;
  /** Each workspace with its owner, if names were asked for. */
  names?: string[];
}
