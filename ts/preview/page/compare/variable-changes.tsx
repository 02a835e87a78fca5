import type { VariableChange, VariableState } from "../../../core/api.js";
import { Table } from "../parts/table.js";
import { Secret, Value } from "../parts/value.js";
import { Visible } from "../parts/visible.js";

function value(state: VariableState | undefined, sensitive: boolean) {
  if (!state) return <span class="quiet">not declared</span>;
  if (state.origin === "unset") return <span class="quiet">not set</span>;
  return (
    <span>
      {sensitive ? <Secret /> : state.value !== null && <Value text={state.value} />}{" "}
      {state.origin === "default" && <small>default</small>}
    </span>
  );
}

function what({ status, valueChanged, uncompared, before, after }: VariableChange): string {
  if (!before || !after) return status;
  const aspects = [
    valueChanged && (uncompared ? "cannot be compared, so it counts as changed" : "value changed"),
    before.type !== after.type && `type ${before.type ?? "not given"} → ${after.type ?? "not given"}`,
    before.sensitive !== after.sensitive && (after.sensitive ? "now sensitive" : "no longer sensitive"),
  ];
  return aspects.filter(Boolean).join(", ") || "same value, from another place";
}

export function VariableChanges({ changes }: { changes: VariableChange[] }) {
  return (
    <div class="change">
      <Table
        label="Changed variables"
        items={changes}
        columns={{
          Variable: ({ name }) => <Visible text={name} />,
          Before: ({ before, sensitive }) => value(before, sensitive),
          After: ({ after, sensitive }) => value(after, sensitive),
          Change: (change) => <Visible text={what(change)} />,
        }}
      />
    </div>
  );
}
