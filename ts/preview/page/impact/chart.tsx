import type { ShownWorkspace } from "../../session.js";
import { Paged } from "../parts/paged.js";
import { Visible } from "../parts/visible.js";
import { countOutcomes, OutcomeCounts } from "./counts.js";

/** A bar for each version, as long as its share of the largest. The counts beside it say the same in words. */
export function Chart({ workspaces }: { workspaces: ShownWorkspace[] }) {
  const versions = [...new Set(workspaces.map(({ version }) => version))]
    .map((name) => [name, workspaces.filter((it) => it.version === name)] as const)
    .sort((a, b) => b[1].length - a[1].length);
  const largest = versions[0]?.[1].length ?? 1;
  return (
    <Paged items={versions} noun="version" pageSize={20}>
      {(shown) => (
        <ul class="chart" aria-label="Workspaces by version and outcome">
          {shown.map(([version, members]) => (
            <li>
              <code>
                <Visible text={version} />
              </code>
              <div class="bar" style={{ width: `${(100 * members.length) / largest}%` }}>
                {countOutcomes(members).map(([outcome, count]) => (
                  <span class={`outcome-${outcome}`} style={{ flexGrow: count }} />
                ))}
              </div>
              <OutcomeCounts workspaces={members} />
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
