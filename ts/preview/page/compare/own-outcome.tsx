import type { Comparison } from "../../comparison.js";
import { type FilledForm, useOwnRisks } from "../evaluation.js";
import { OutcomeChip, RiskView } from "../parts/risk.js";

/** What the change does to one workspace, which has the form's values. */
export function OwnOutcome({ comparison, form }: { comparison: Comparison; form: FilledForm }) {
  const isRefused = form.fields.some(
    ({ refusal, parameter: { name } }) => refusal && name !== null && Object.hasOwn(form.answers, name),
  );
  const found = useOwnRisks(comparison, form.answers);
  const risks = isRefused ? undefined : found;
  return (
    <section class="own-outcome" aria-label="Outcome" aria-live="polite">
      <h3>This workspace, on update: {risks && <OutcomeChip outcome={risks[0]?.outcome ?? "fine"} />}</h3>
      {isRefused && <p class="quiet">No workspace can have these values: the earlier form refuses them.</p>}
      {risks?.length === 0 && <p class="quiet">Nothing in the change hurts a workspace with these values.</p>}
      {risks?.map((risk) => (
        <RiskView risk={risk} />
      ))}
    </section>
  );
}
