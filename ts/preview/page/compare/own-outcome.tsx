import type { Comparison } from "../../comparison.js";
import { useOwnRisks } from "../evaluation.js";
import { OutcomeChip, RiskView } from "../parts/risk.js";

/** What the change does to one workspace, which has the form's values. */
export function OwnOutcome({ comparison }: { comparison: Comparison }) {
  const risks = useOwnRisks(comparison);
  return (
    <section class="own-outcome" aria-label="Outcome" aria-live="polite">
      <h3>This workspace, on update: {risks && <OutcomeChip outcome={risks[0]?.outcome ?? "fine"} />}</h3>
      {risks?.length === 0 && <p class="quiet">Nothing in the change hurts a workspace with these values.</p>}
      {risks?.map((risk) => (
        <RiskView risk={risk} />
      ))}
    </section>
  );
}
