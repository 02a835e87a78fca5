import { OUTCOMES } from "../../../core/diagnostics.js";
import { countOutcomes } from "../../../report/words.js";
import type { ShownWorkspace } from "../../session.js";
import { Paged } from "../parts/paged.js";
import { Visible } from "../parts/visible.js";
import { OutcomeCounts } from "./counts.js";

/** A bar for each version, as long as its share of the largest. The counts beside it say the same in words. */
export function Chart({ workspaces }: { workspaces: ShownWorkspace[] }) {
  const versions = [...new Set(workspaces.map(({ version }) => version))]
    .map((name) => [name, countOutcomes(workspaces.filter((it) => it.version === name))] as const)
    .sort((a, b) => b[1].total - a[1].total);
  const largest = versions[0]?.[1].total ?? 1;
  return (
    <Paged items={versions} noun="version" pageSize={20}>
      {(shown) => (
        <ul class="chart" aria-label="Workspaces by version and outcome">
          {shown.map(([version, counts]) => (
            <li>
              <code>
                <Visible text={version} />
              </code>
              <div class="bar" style={{ width: `${(100 * counts.total) / largest}%` }}>
                {OUTCOMES.map(
                  (it) => counts[it] > 0 && <span class={`outcome-${it}`} style={{ flexGrow: counts[it] }} />,
                )}
              </div>
              <OutcomeCounts counts={counts} />
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
