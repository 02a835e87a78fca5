import { useMemo } from "preact/hooks";
import { isError } from "../../../core/diagnostics.js";
import { harmsOf, problemsOf } from "../../../report/harms.js";
import { describeSteps } from "../../../report/sections.js";
import type { Comparison } from "../../comparison.js";
import type { ShownImpact } from "../../session.js";
import { filesByPath } from "../files/tree-model.js";
import { useFilter } from "../parts/filter.js";
import { Paged } from "../parts/paged.js";
import { Problems } from "../parts/problems.js";
import { State } from "../parts/state.js";
import { hrefOf, useRoute } from "../route.js";
import { FileChangeView } from "./file-change.js";
import { Harm } from "./harm.js";
import { VariableChanges } from "./variable-changes.js";
import { Verdict } from "./verdict.js";

const STATUSES = ["changed", "added", "removed", "renamed"];
const SIDE_BY_SIDE_FROM_PX = 900;

export function Changes({ comparison, impact }: { comparison: Comparison; impact?: ShownImpact }) {
  const route = useRoute();
  const { report } = comparison;
  const { files, variables, risks, publishes } = report;
  const [before, after] = useMemo(
    () => [filesByPath(comparison.before), filesByPath(comparison.after)] as const,
    [comparison.before, comparison.after],
  );
  const split = route.view ? route.view === "split" : innerWidth >= SIDE_BY_SIDE_FROM_PX;
  const filter = useFilter(files, { noun: "files", kinds: STATUSES, isOf: (it, kind) => it.status === kind });

  return (
    <div class="changes">
      <Verdict {...report} notes={describeSteps(report)} />
      <Problems diagnostics={problemsOf(report, harmsOf(report)).filter(isError)} files={after} />
      <Harm report={report} impact={impact} />
      {publishes === false && files.length + variables.length === 0 && (
        <State icon="compare" title="No differences" />
      )}
      {variables.length > 0 && (
        <>
          <h3>Variables</h3>
          <VariableChanges changes={variables} />
        </>
      )}
      {files.length > 0 && (
        <div class="toolbar">
          <h3>Files</h3>
          {filter.controls}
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
      <Paged items={filter.shown} noun="file" pageSize={20}>
        {(shown) =>
          shown.map((change) => (
            <FileChangeView
              key={change.path}
              change={change}
              before={change.before && before.get(change.before.path)}
              after={change.after && after.get(change.after.path)}
              split={split}
              risks={risks}
            />
          ))
        }
      </Paged>
    </div>
  );
}
