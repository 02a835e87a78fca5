import type { ComponentChildren } from "preact";
import type { Provider } from "../../../core/api.js";
import type { Template } from "../../model.js";
import { Place } from "../parts/place.js";
import { State } from "../parts/state.js";
import { Table } from "../parts/table.js";
import { Value } from "../parts/value.js";
import { Visible } from "../parts/visible.js";

function given(text?: string): ComponentChildren {
  return text === undefined ? <span class="quiet">not given</span> : <Value text={text} />;
}

function DependencyTable({ noun, items }: { noun: string; items: Provider[] }) {
  if (items.length === 0) return null;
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

export function Dependencies({ template: { module, modules } }: { template: Template }) {
  const { providers, moduleCalls } = module;
  if (providers.length + moduleCalls.length === 0) {
    return <State icon="archive" title="No providers or modules are declared" />;
  }
  const read = modules.filter(({ unread }) => unread === undefined);
  return (
    <div class="dependencies">
      <p class="intro">The providers and modules that the root module names.</p>
      <DependencyTable noun="Provider" items={providers} />
      <DependencyTable noun="Module" items={moduleCalls} />
      {read.length > 0 && (
        <Table
          label="Remote modules that were read"
          items={read}
          columns={{
            "Remote module read": ({ key }) => <Visible text={key} />,
            Source: ({ source }) => given(source),
            Release: ({ version }) => given(version),
          }}
        />
      )}
    </div>
  );
}
