import { useEffect, useRef } from "preact/hooks";
import { type FleetTemplate, type FleetWorkspace, STANDINGS } from "../../../report/fleet.js";
import { counted } from "../../../report/words.js";
import { useTitle } from "../masthead.js";
import { useFilter } from "../parts/filter.js";
import { Table } from "../parts/table.js";
import { Value } from "../parts/value.js";
import { Visible } from "../parts/visible.js";
import { listHref, useRoute } from "../route.js";
import { Rollout } from "./rollout.js";
import { FleetBar, StandingChip, Totals, WORDS } from "./standing.js";

function Options({ options, workspaces }: FleetTemplate) {
  const parameters = Object.entries(options);
  if (parameters.length === 0) return <p class="quiet">No workspace has a parameter with options.</p>;
  return parameters.map(([name, counts]) => (
    <div class="uses">
      <h4>
        <Visible text={name} />
      </h4>
      <ul>
        {Object.entries(counts)
          .sort((a, b) => b[1] - a[1])
          .map(([value, count]) => (
            <li>
              <Value text={value} />{" "}
              <span class="share" style={{ width: `${(100 * count) / workspaces}%` }} /> {count}
            </li>
          ))}
      </ul>
    </div>
  ));
}

function Why({ reasons, log }: FleetWorkspace) {
  if (reasons.length === 0) return null;
  return (
    <span>
      <Visible text={reasons.join("; ")} />{" "}
      {log && (
        <a href={log} target="_blank" rel="noopener noreferrer">
          See its log
        </a>
      )}
    </span>
  );
}

function Members({ members }: FleetTemplate) {
  const numbered = members.map((it, at) => ({ ...it, name: it.name ?? `Workspace ${at + 1}` }));
  const { shown, controls } = useFilter(numbered, {
    noun: "workspaces",
    kinds: STANDINGS,
    totalOf: (standing, count) => `${count} ${WORDS[standing]}`,
    isOf: ({ standings }, standing) => standings.includes(standing),
    textOf: ({ name, version, reasons }) => [name, version, ...reasons].join(" "),
  });
  // Whoever followed one of the overview's counts came for these.
  const [section, { only }] = [useRef<HTMLElement>(null), useRoute()];
  useEffect(() => {
    if (only) section.current?.focus();
  }, []);
  return (
    <section class="card overview" aria-label="Workspaces" tabIndex={-1} ref={section}>
      <header>
        <h3>Workspaces</h3>
        {!members[0]?.name && <p class="quiet">A report names them and their owners only with --names.</p>}
      </header>
      <div class="toolbar">{controls}</div>
      <Table
        label="Workspaces"
        items={shown}
        columns={{
          Workspace: ({ name }) => <Visible text={name} />,
          State: ({ standings: [worst] }) => worst && <StandingChip standing={worst} />,
          Version: ({ version }) => <Visible text={version} />,
          Why: (member) => <Why {...member} />,
        }}
      />
    </section>
  );
}

export function FleetTemplateView({ template }: { template: FleetTemplate }) {
  const { title, workspaces, versions, rollout } = template;
  const { page } = useRoute();
  useTitle(title);
  return (
    <>
      <section class="card overview" aria-label="Template">
        <header>
          <a href={listHref(page)}>All templates</a>
          <h2>
            <Visible text={title} />
          </h2>
          <p class="quiet">{counted(workspaces, "workspace")}</p>
        </header>
        <Totals counts={[template]} />
        <div class="wide-bar">
          <FleetBar {...template} />
        </div>
        <Table
          label="Versions"
          items={versions.filter((it) => it.workspaces > 0 || it.state === "active")}
          columns={{
            Version: ({ name }) => <Visible text={name} />,
            State: ({ state }) => state,
            Workspaces: ({ workspaces }) => workspaces,
            Failed: ({ failed }) => failed,
          }}
        />
      </section>
      <div class="beside-cards">
        <section class="card" aria-label="Rollout">
          <h3>What a rollout would do</h3>
          {rollout ? <Rollout rollout={rollout} /> : <p class="quiet">No workspace is on another version.</p>}
        </section>
        <section class="card" aria-label="Options in use">
          <h3>Options in use</h3>
          <Options {...template} />
        </section>
      </div>
      {workspaces > 0 && <Members {...template} />}
    </>
  );
}
