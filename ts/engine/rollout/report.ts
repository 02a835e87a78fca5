// What became of each workspace in a rollout.
import type { Diagnostic } from "../../core/index.js";

export const RESULTS = ["updated", "current", "waiting", "skipped", "failed", "restored"] as const;

export type RolloutResult = (typeof RESULTS)[number];

export interface Ending {
  result: RolloutResult;
  reasons: string[];
  /** Where Coder shows the build that failed. */
  log?: string;
  /** It started well on the new version. One that was only tried has been stopped again. */
  proof?: "tried" | "started";
  /** It has been brought back to its state, but on another version. */
  isBehind?: boolean;
  /** It counts towards a halt. */
  isNewFailure?: boolean;
}

export interface RolledWorkspace extends Pick<Ending, "result" | "reasons" | "log"> {
  id: string;
  name: string;
  owner: string;
  /** The name of the version that it was on. */
  from: string;
}

export interface RolloutReport {
  template: { id: string; name: string; organizationId: string };
  version: { id: string; name: string };
  /** Nothing was written, and `updated` is what would be. */
  dryRun: boolean;
  /** How many workspaces each wave was planned to take. */
  waves: number[];
  parallel: number;
  counts: Record<RolloutResult, number>;
  workspaces: RolledWorkspace[];
  /** By failures, or by a change of the active version. */
  halted: boolean;
  /** False if it was halted, interrupted or out of time. */
  isComplete: boolean;
  rolledBackTo: { id: string; name: string } | null;
  diagnostics: Diagnostic[];
}

export function countResults(endings: readonly Pick<Ending, "result">[]): RolloutReport["counts"] {
  const counts = { updated: 0, current: 0, waiting: 0, skipped: 0, failed: 0, restored: 0 };
  for (const { result } of endings) counts[result]++;
  return counts;
}

/** Such as `18 updated, 1 skipped`. */
export function describeCounts(counts: RolloutReport["counts"]): string {
  const results = RESULTS.filter((result) => counts[result] > 0);
  return results.map((result) => `${counts[result]} ${result}`).join(", ");
}
