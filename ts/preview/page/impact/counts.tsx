import { OUTCOMES } from "../../../core/diagnostics.js";
import type { Counts } from "../../../report/result.js";
import { OutcomeChip } from "../parts/risk.js";

export function OutcomeCounts({ counts }: { counts: Counts }) {
  return (
    <span class="choices">
      {counts.total === 0 && "0 workspaces"}
      {OUTCOMES.map((it) => counts[it] > 0 && <OutcomeChip outcome={it} count={counts[it]} />)}
    </span>
  );
}
