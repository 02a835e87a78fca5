import type { Risk } from "../../../core/api.js";
import type { ShownImpact } from "../../session.js";
import { OutcomeCounts } from "../impact/counts.js";
import { Paged } from "../parts/paged.js";
import { RiskView } from "../parts/risk.js";
import { hrefOf, scopeOf, useRoute } from "../route.js";

/** Whom a change would hurt: any workspace, and the real ones if they are known. */
export function Harm({ risks, impact }: { risks: Risk[]; impact?: ShownImpact }) {
  const scope = scopeOf(useRoute());
  const countOf = ({ id }: Risk) =>
    impact?.workspaces && impact.causes.reduce((sum, it) => sum + (it.risk.id === id ? it.count : 0), 0);
  const isBehind = impact?.causes.some(
    ({ risk }) => risk.outcome !== "fine" && !risks.some(({ id }) => id === risk.id),
  );
  return (
    <>
      <div class="toolbar">
        <h3>Whom it would hurt</h3>
        {impact?.workspaces && <OutcomeCounts workspaces={impact.workspaces} />}
        <span class="spacer" />
        {impact && (
          <a href={hrefOf({ ...scope, tab: "impact" })}>
            {impact.gaps.length > 0 ? "Not every workspace could be read" : "See the workspaces"}
          </a>
        )}
        {risks.length > 0 && <a href={hrefOf({ ...scope, tab: "parameters" })}>Try one workspace</a>}
      </div>
      {risks.length === 0 && !isBehind && (
        <p class="quiet">This change has no risk to a workspace that updates.</p>
      )}
      {isBehind && (
        <p class="quiet">
          {risks.length === 0 ? "This change adds no risk. The harm" : "Some of the harm"} counted here comes
          from earlier changes, which workspaces on older versions have yet to take.
        </p>
      )}
      <Paged items={risks} noun="risk" pageSize={10}>
        {(shown) => shown.map((risk) => <RiskView risk={risk} count={countOf(risk)} />)}
      </Paged>
    </>
  );
}
