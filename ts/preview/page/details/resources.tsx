import type { Form, Lifetime } from "../../../core/snapshots.js";
import { Place } from "../parts/place.js";
import { State } from "../parts/state.js";
import { Table } from "../parts/table.js";
import { Value } from "../parts/value.js";
import { Visible } from "../parts/visible.js";

/** In the order in which they are listed. */
const AT_STOP: Record<Lifetime["atStop"], [words: string, tone: string]> = {
  survives: ["survives", "status-added"],
  replaced: ["is replaced", "warning"],
  unknown: ["unknown", "status-renamed"],
  created: ["exists only while stopped", ""],
  destroyed: ["is destroyed", ""],
};

export function Resources({ form: { lifetimes } }: { form: Form }) {
  if (lifetimes.length === 0) return <State icon="archive" title="No resources but Coder's own" />;
  return (
    <>
      <p class="intro">
        What becomes of each resource when a workspace stops, with the values of the Parameters tab.
      </p>
      <Table
        label="Resources"
        items={Object.keys(AT_STOP).flatMap((kind) => lifetimes.filter(({ atStop }) => atStop === kind))}
        columns={{
          Resource: ({ address }) => <Value text={address} />,
          "At a stop": ({ atStop, dependsOn }) => (
            <span>
              <span class={`chip ${AT_STOP[atStop][1]}`}>{AT_STOP[atStop][0]}</span>{" "}
              {dependsOn && <Visible text={`It depends on ${dependsOn}.`} />}
            </span>
          ),
          Data: ({ holdsData, atStop }) =>
            holdsData &&
            (atStop === "survives"
              ? "may hold some, and keeps it"
              : atStop !== "unknown" && "what it holds is lost"),
          Declared: ({ location }) => <Place location={location} />,
        }}
      />
    </>
  );
}
