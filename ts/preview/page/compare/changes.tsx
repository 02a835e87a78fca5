import { useMemo } from "preact/hooks";
import type { ChangeStatus } from "../../../core/api.js";
import type { Comparison } from "../../comparison.js";
import type { ShownImpact } from "../../session.js";
import { filesByPath } from "../files/tree-model.js";
import { Paged } from "../parts/paged.js";
import { State } from "../parts/state.js";
import { hrefOf, replaceRoute, useRoute } from "../route.js";
import { FileChangeView } from "./file-change.js";
import { Harm } from "./harm.js";
import { VariableChanges } from "./variable-changes.js";
import { Verdict } from "./verdict.js";

const STATUSES: ChangeStatus[] = ["changed", "added", "removed", "renamed"];
const SIDE_BY_SIDE_FROM_PX = 900;

export function Changes({ comparison, impact }: { comparison: Comparison; impact?: ShownImpact }) {
  const route = useRoute();
  const { files, variables, risks, publishes } = comparison.diff;
  const [before, after] = useMemo(
    () => [filesByPath(comparison.before), filesByPath(comparison.after)] as const,
    [comparison.before, comparison.after],
  );
  const split = route.view ? route.view === "split" : innerWidth >= SIDE_BY_SIDE_FROM_PX;
  const having = (status?: ChangeStatus) => files.filter((file) => !status || file.status === status);
  const present = STATUSES.filter((status) => having(status).length > 0);
  const active = present.find((status) => status === route.only);

  return (
    <div class="changes">
      <Verdict comparison={comparison} />
      {publishes && <Harm risks={risks} impact={impact} />}
      {files.length + variables.length === 0 && <State icon="compare" title="No differences" />}
      {variables.length > 0 && (
        <>
          <h3>Variables</h3>
          <VariableChanges changes={variables} />
        </>
      )}
      {files.length > 0 && (
        <div class="toolbar">
          <h3>Files</h3>
          <div class="switch" role="group" aria-label="Filter the files">
            {[undefined, ...present].map((status) => (
              <button
                aria-pressed={status === active}
                onClick={() => replaceRoute({ ...route, only: status })}
              >
                {having(status).length} {status ?? "in all"}
              </button>
            ))}
          </div>
          <span class="spacer" />
          <div class="switch">
            <a href={hrefOf({ ...route, view: "split" })} aria-current={split}>
              Side by side
            </a>
            <a href={hrefOf({ ...route, view: "unified" })} aria-current={!split}>
              Unified
            </a>
          </div>
        </div>
      )}
      <Paged items={having(active)} noun="file" pageSize={20}>
        {(shown) =>
          shown.map((change) => (
            <FileChangeView
              key={change.path}
              change={change}
              before={change.before && before.get(change.before.path)}
              after={change.after && after.get(change.after.path)}
              split={split}
              risks={risks.filter(
                ({ location, gone }) =>
                  location && location.file === (gone ? change.before : change.after)?.path,
              )}
            />
          ))
        }
      </Paged>
    </div>
  );
}
