import type { Risk } from "../../../core/api.js";
import type { ShownRisk } from "../../../report/result.js";
import { OutcomeChip, RiskView } from "../parts/risk.js";

interface OwnOutcomeProps {
  /** Of the one workspace. Absent if the form refuses its values. */
  own?: Risk[];
  /** Of the change, for any workspace. */
  any: ShownRisk[];
  hasValues: boolean;
}

/** What the change does to one workspace, which has the form's values. */
export function OwnOutcome({ own, any, hasValues }: OwnOutcomeProps) {
  // Provisioner tags are not in the files either.
  const isNarrowed = hasValues && !any.some(({ code }) => code === "provisioner-changed");
  const risks = own && (isNarrowed ? own : any);
  const isAccepted = ({ id }: Risk) => any.some((it) => it.id === id && it.accepted);
  return (
    <section class="own-outcome" aria-label="Outcome" aria-live="polite">
      <h3>
        {isNarrowed ? "This workspace, on update: " : "Any workspace, at worst: "}
        {risks ? <OutcomeChip outcome={risks[0]?.outcome ?? "fine"} /> : "it cannot exist"}
      </h3>
      {!own && <p class="quiet">No workspace can have these values: the earlier form refuses them.</p>}
      {!isNarrowed && !!risks?.length && (
        <p class="quiet">One workspace cannot be tried without secrets or tags that this page lacks.</p>
      )}
      {risks?.length === 0 && <p class="quiet">Nothing in the change hurts a workspace with these values.</p>}
      {risks?.map((risk) => (
        <RiskView risk={{ ...risk, accepted: isAccepted(risk) }} />
      ))}
    </section>
  );
}
