import type { Diagnostic } from "../../core/api.js";
import { Changes } from "./compare/changes.js";
import { Problems } from "./parts/problems.js";
import { Loading, State } from "./parts/state.js";
import { useRoute } from "./route.js";
import type { Compared, Entry } from "./sources.js";
import { Workspace } from "./workspace.js";

function Failure({ title, problems }: { title: string; problems: readonly Diagnostic[] }) {
  return (
    <div class="card failure error" role="alert">
      <State icon="error" title={title}>
        <Problems diagnostics={problems} linked={false} />
      </State>
    </div>
  );
}

/** What became of the open sources. */
export function Outcome({ entries, comparison }: { entries: Entry[]; comparison?: Compared }) {
  const { side } = useRoute();
  const failed = entries.find(({ problems }) => problems);
  if (failed?.problems)
    return <Failure title={`${failed.label} could not be opened`} problems={failed.problems} />;

  const unread = entries.find(({ template }) => !template);
  if (unread) return <Loading>Reading {unread.label}…</Loading>;
  if (entries.length === 1 && entries[0]?.template) return <Workspace template={entries[0].template} />;

  if (!comparison) return <Loading>Comparing…</Loading>;
  if ("problems" in comparison)
    return <Failure title="These could not be compared" problems={comparison.problems} />;
  const template = side === "before" ? comparison.before : comparison.after;
  return <Workspace template={template} changes={<Changes comparison={comparison} />} />;
}
