import type { ShownImpact } from "../../session.js";
import { Problems } from "../parts/problems.js";
import { OutcomeChip, RiskView } from "../parts/risk.js";
import { State } from "../parts/state.js";
import { Table } from "../parts/table.js";
import { Visible } from "../parts/visible.js";
import { hrefOf, useRoute } from "../route.js";
import { Chart } from "./chart.js";
import { countOutcomes } from "./counts.js";

export function Impact({ impact: { workspaces, causes, gaps } }: { impact: ShownImpact }) {
  const route = useRoute();
  const numbered = workspaces?.map((it, at) => ({ ...it, name: it.name ?? `Workspace ${at + 1}` })) ?? [];
  const counts = countOutcomes(numbered);
  const only = counts.find(([outcome]) => outcome === route.only)?.[0];
  return (
    <div class="changes">
      {gaps.length > 0 && <Problems diagnostics={gaps} linked={false} />}
      {workspaces?.length === 0 && <State icon="check" title="No workspaces" />}
      {numbered.length > 0 && (
        <>
          <h3>By the version that they are on</h3>
          <Chart workspaces={numbered} />
          {causes.length > 0 && <h3>By cause</h3>}
          {causes.map(({ risk, count }) => (
            <RiskView risk={risk} count={count} />
          ))}
          <div class="toolbar">
            <h3>Workspaces</h3>
            <div class="switch">
              {[[undefined, numbered.length] as const, ...counts].map(([outcome, count]) => (
                <a href={hrefOf({ ...route, only: outcome })} aria-current={outcome === only}>
                  {count} {outcome?.replaceAll("-", " ") ?? "in all"}
                </a>
              ))}
            </div>
          </div>
          <div class="change">
            <Table
              label="Workspaces"
              items={numbered.filter(({ outcome }) => !only || outcome === only)}
              columns={{
                Workspace: ({ name }) => <Visible text={name} />,
                Outcome: ({ outcome }) => <OutcomeChip outcome={outcome} />,
                Version: ({ version }) => <Visible text={version} />,
                Updates: ({ automaticUpdates }) => (automaticUpdates ? "automatic" : "by hand"),
                Why: ({ reasons }) => reasons.length > 0 && <Visible text={reasons.join("; ")} />,
              }}
            />
          </div>
        </>
      )}
    </div>
  );
}
