import type { Outcome } from "../../../core/api.js";
import { OUTCOMES } from "../../../core/diagnostics.js";
import type { ShownWorkspace } from "../../session.js";
import { counted } from "../format.js";
import { OutcomeChip } from "../parts/risk.js";

/** Worst first, without those that none has. */
export function countOutcomes(workspaces: readonly ShownWorkspace[]): [Outcome, number][] {
  return OUTCOMES.map((outcome): [Outcome, number] => [
    outcome,
    workspaces.filter((it) => it.outcome === outcome).length,
  ]).filter(([, count]) => count);
}

export function OutcomeCounts({ workspaces }: { workspaces: readonly ShownWorkspace[] }) {
  return (
    <span class="choices">
      {workspaces.length === 0 && counted(0, "workspace")}
      {countOutcomes(workspaces).map(([outcome, count]) => (
        <OutcomeChip outcome={outcome} prefix={`${count} `} />
      ))}
    </span>
  );
}
