import type { ComponentChildren } from "preact";
import type { Diagnostic } from "../../core/api.js";
import type { Input } from "./inputs.js";
import { Problems } from "./parts/problems.js";
import { Loading, State } from "./parts/state.js";
import type { Compared, Entry } from "./sources.js";
import { ChooseButtons } from "./start/choose.js";
import { Workspace, type WorkspaceProps } from "./workspace.js";

interface FailureProps {
  title: string;
  problems: readonly Diagnostic[];
  children?: ComponentChildren;
}

function Failure({ title, problems, children }: FailureProps) {
  return (
    <div class="card failure error" role="alert">
      <State icon="error" title={title}>
        <Problems diagnostics={problems} />
        {children}
      </State>
    </div>
  );
}

interface OutcomeProps extends Pick<WorkspaceProps, "impact" | "evaluator"> {
  entries: Entry[];
  comparison?: Compared;
  /** Opens something else in place of a source that failed. */
  onReplace: (failed: Entry, input: Input) => void;
}

/** What became of the open sources. */
export function Outcome({ entries, comparison, onReplace, ...rest }: OutcomeProps) {
  const failed = entries.find(({ problems }) => problems);
  if (failed?.problems) {
    return (
      <Failure title={`${failed.label} could not be opened`} problems={failed.problems}>
        {failed.input && <ChooseButtons onChoose={([input]) => input && onReplace(failed, input)} />}
      </Failure>
    );
  }

  const unread = entries.find(({ template }) => !template);
  if (unread) return <Loading>Reading {unread.label}…</Loading>;
  if (entries.length === 1 && entries[0]?.template)
    return <Workspace template={entries[0].template} {...rest} />;

  if (!comparison) return <Loading>Comparing…</Loading>;
  if ("problems" in comparison)
    return <Failure title="These could not be compared" problems={comparison.problems} />;
  return <Workspace template={comparison.after} comparison={comparison} {...rest} />;
}
