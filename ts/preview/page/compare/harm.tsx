import { effectOf, harmsOf } from "../../../report/harms.js";
import type { TemplateReport } from "../../../report/result.js";
import type { ShownImpact } from "../../session.js";
import { OutcomeCounts } from "../impact/counts.js";
import { Paged } from "../parts/paged.js";
import { RiskView } from "../parts/risk.js";
import { hrefOf, scopeOf, useRoute } from "../route.js";

/** Whom a change would hurt: any workspace, and the real ones if they are known. */
export function Harm({ report, impact }: { report: TemplateReport; impact?: ShownImpact }) {
  const scope = scopeOf(useRoute());
  const harms = harmsOf(report);
  if (harms.length === 0 && !impact) return null;
  return (
    <>
      <div class="toolbar">
        <h3>{harms.length > 0 ? "Whom it would hurt" : "Workspaces"}</h3>
        {report.impact && <OutcomeCounts counts={report.impact.counts} />}
        <span class="spacer" />
        {impact && (
          <a href={hrefOf({ ...scope, tab: "impact" })}>
            {impact.gaps.length > 0 ? "Not every workspace could be read" : "See the workspaces"}
          </a>
        )}
        {harms.length > 0 && <a href={hrefOf({ ...scope, tab: "parameters" })}>Try one workspace</a>}
      </div>
      <Paged items={harms} noun="risk" pageSize={10}>
        {(shown) => shown.map((harm) => <RiskView risk={harm.risk} effect={effectOf(harm, report)} />)}
      </Paged>
    </>
  );
}
