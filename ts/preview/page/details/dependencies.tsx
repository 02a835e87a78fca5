import type { Module, Provider } from "../../../core/api.js";
import { Place } from "../parts/place.js";
import { State } from "../parts/state.js";
import { Table } from "../parts/table.js";
import { Value } from "../parts/value.js";
import { Visible } from "../parts/visible.js";

function DependencyTable({ noun, items }: { noun: string; items: Provider[] }) {
  if (items.length === 0) return null;
  const given = (text?: string) =>
    text === undefined ? <span class="quiet">not given</span> : <Value text={text} />;
  return (
    <Table
      label={`${noun}s`}
      items={items}
      columns={{
        [noun]: ({ name }) => <Visible text={name} />,
        Source: ({ source }) => given(source),
        Version: ({ version }) => given(version),
        Declared: ({ location }) => <Place location={location} />,
      }}
    />
  );
}

export function Dependencies({ module: { providers, moduleCalls } }: { module: Module }) {
  if (providers.length + moduleCalls.length === 0) {
    return <State icon="archive" title="No providers or modules are declared" />;
  }
  return (
    <div class="dependencies">
      <p class="intro">The providers and modules that the root module names.</p>
      <DependencyTable noun="Provider" items={providers} />
      <DependencyTable noun="Module" items={moduleCalls} />
    </div>
  );
}
