import type { Adjustment, Excluded } from "../../../core/api.js";
import { Message } from "../parts/message.js";
import { State } from "../parts/state.js";
import { Table } from "../parts/table.js";
import { Value } from "../parts/value.js";

function Paths({ label, intro, items }: { label: string; intro: string; items: Excluded[] }) {
  if (items.length === 0) return null;
  return (
    <>
      <p class="intro">{intro}</p>
      <Table
        label={label}
        items={items}
        columns={{
          Path: ({ path }) => <Value text={path} />,
          Why: ({ reason }) => <Message text={reason} />,
        }}
      />
    </>
  );
}

export function LeftOut({ excluded, adjusted }: { excluded: Excluded[]; adjusted: Adjustment[] }) {
  if (excluded.length + adjusted.length === 0) return <State icon="check" title="Nothing was left out" />;
  return (
    <>
      <Paths
        label="Left out"
        intro="These are in the source, but Coder does not receive them."
        items={excluded}
      />
      <Paths
        label="Adjusted"
        intro="Coder receives these, but not as the template's folder has them."
        items={adjusted}
      />
    </>
  );
}
