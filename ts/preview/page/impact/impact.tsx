import { OUTCOMES } from "../../../core/diagnostics.js";
import { describeOutcome } from "../../../report/words.js";
import type { ShownImpact } from "../../session.js";
import { useFilter } from "../parts/filter.js";
import { Problems } from "../parts/problems.js";
import { OutcomeChip, RiskView } from "../parts/risk.js";
import { State } from "../parts/state.js";
import { Table } from "../parts/table.js";
import { Visible } from "../parts/visible.js";
import { Chart } from "./chart.js";

export function Impact({ impact: { workspaces, causes, gaps } }: { impact: ShownImpact }) {
  const numbered = workspaces?.map((it, at) => ({ ...it, name: it.name ?? `Workspace ${at + 1}` })) ?? [];
  const { shown, controls } = useFilter(numbered, {
    noun: "workspaces",
    kinds: OUTCOMES,
    totalOf: describeOutcome,
    isOf: (it, outcome) => it.outcome === outcome,
    textOf: ({ name }) => name,
  });
  return (
    <div class="changes">
      <Problems diagnostics={gaps} />
      {workspaces?.length === 0 && <State icon="check" title="No workspaces" />}
      {numbered.length > 0 && (
        <>
          <h3>By the version that they are on</h3>
          <Chart workspaces={numbered} />
          {causes.length > 0 && <h3>By cause</h3>}
          {causes.map((cause) => (
            <RiskView risk={cause} />
          ))}
          <div class="toolbar">
            <h3>Workspaces</h3>
            {controls}
          </div>
          <div class="change">
            <Table
              label="Workspaces"
              items={shown}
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
