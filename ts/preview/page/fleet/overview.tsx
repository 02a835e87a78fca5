import type { FleetReport, FleetTemplate, Standing } from "../../../report/fleet.js";
import { counted } from "../../../report/words.js";
import { useTitle } from "../masthead.js";
import { useFilter } from "../parts/filter.js";
import { State } from "../parts/state.js";
import { Table } from "../parts/table.js";
import { Visible } from "../parts/visible.js";
import { hrefOf, replaceRoute, useRoute } from "../route.js";
import { FleetBar, Totals, WORDS } from "./standing.js";

type Order = (a: FleetTemplate, b: FleetTemplate) => number;

const worstFirst: Order = (a, b) =>
  b.failed + b.cannotUpdate - (a.failed + a.cannotUpdate) || b.outdated - a.outdated;

/** By what the address calls each. Templates that tie are in the order of their names. */
const ORDERS = new Map<string, [words: string, order: Order]>([
  ["", ["Worst first", worstFirst]],
  ["outdated", ["Most outdated first", (a, b) => b.outdated - a.outdated]],
  ["size", ["Largest first", (a, b) => b.workspaces - a.workspaces]],
  ["name", ["By name", () => 0]],
]);

const TROUBLES = { failed: "with failures", cannotUpdate: "with blocked updates", outdated: "behind" };

function Count({ template, standing }: { template: FleetTemplate; standing: Standing }) {
  const { page } = useRoute();
  const { title, [standing]: count } = template;
  if (count === 0) return null;
  return (
    <a
      class={`figure standing-${standing}`}
      href={hrefOf({ page, template: title, only: standing })}
      aria-label={`${count} ${WORDS[standing]}, of ${title}`}
    >
      {count}
    </a>
  );
}

export function FleetOverview({ fleet: { url, templates } }: { fleet: FleetReport }) {
  useTitle("Fleet");
  const route = useRoute();
  const { shown, controls } = useFilter(templates, {
    noun: "templates",
    kinds: ["failed", "cannotUpdate", "outdated"] as const,
    totalOf: (standing, count) => `${count} ${TROUBLES[standing]}`,
    isOf: (template, standing) => template[standing] > 0,
    textOf: ({ title }) => title,
  });
  const order = ORDERS.get(route.sort ?? "")?.[1] ?? worstFirst;
  const total = templates.reduce((sum, { workspaces }) => sum + workspaces, 0);
  return (
    <section class="card overview fleet" aria-label="Fleet">
      <header>
        <h2>
          {counted(total, "workspace")} of {counted(templates.length, "template")}
        </h2>
        <p class="quiet">{url}</p>
      </header>
      <Totals counts={templates} />
      <div class="toolbar">
        {controls}
        <span class="spacer" />
        <select
          aria-label="Order"
          onChange={({ currentTarget }) => replaceRoute({ ...route, sort: currentTarget.value })}
        >
          {[...ORDERS].map(([key, [words]]) => (
            <option value={key} selected={key === (route.sort ?? "")}>
              {words}
            </option>
          ))}
        </select>
      </div>
      {shown.length === 0 ? (
        <State icon="archive" title={templates.length > 0 ? "No template matches" : "There is no template"} />
      ) : (
        <Table
          label="Templates"
          items={shown.toSorted((a, b) => order(a, b) || a.title.localeCompare(b.title))}
          columns={{
            Template: ({ title }) => (
              <a href={hrefOf({ page: route.page, template: title })}>
                <Visible text={title} />
              </a>
            ),
            "By version": (template) => <FleetBar {...template} />,
            Workspaces: ({ workspaces }) => workspaces,
            Outdated: (template) => <Count template={template} standing="outdated" />,
            "Cannot update": (template) => <Count template={template} standing="cannotUpdate" />,
            Failed: (template) => <Count template={template} standing="failed" />,
          }}
        />
      )}
    </section>
  );
}
