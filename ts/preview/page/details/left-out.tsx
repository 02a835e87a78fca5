import type { Excluded } from "../../../core/api.js";
import { Message } from "../parts/message.js";
import { State } from "../parts/state.js";
import { Table } from "../parts/table.js";
import { Value } from "../parts/value.js";

export function LeftOut({ excluded }: { excluded: Excluded[] }) {
  if (excluded.length === 0) return <State icon="check" title="Nothing was left out" />;
  return (
    <>
      <p class="intro">These are in the source, but Coder does not receive them.</p>
      <Table
        label="Left out"
        items={excluded}
        columns={{
          Path: ({ path }) => <Value text={path} />,
          Why: ({ reason }) => <Message text={reason} />,
        }}
      />
    </>
  );
}
