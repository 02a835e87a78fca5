import type { ComponentChildren } from "preact";
import { isError } from "../../core/diagnostics.js";
import type { Form } from "../../core/snapshots.js";
import { counted } from "../../report/words.js";
import type { Comparison } from "../comparison.js";
import type { Template } from "../model.js";
import type { ShownImpact } from "../session.js";
import { Changes } from "./compare/changes.js";
import { OwnOutcome } from "./compare/own-outcome.js";
import { Dependencies } from "./details/dependencies.js";
import { LeftOut } from "./details/left-out.js";
import { Parameters } from "./details/parameters.js";
import { Resources } from "./details/resources.js";
import { Variables } from "./details/variables.js";
import { type Evaluator, useChoices, useTrial } from "./evaluation.js";
import { Files } from "./files/files.js";
import { filesByPath } from "./files/tree-model.js";
import { Impact } from "./impact/impact.js";
import { Icon } from "./parts/icon.js";
import { Problems } from "./parts/problems.js";
import { Loading, State } from "./parts/state.js";
import { hrefOf, RouteContext, useRoute } from "./route.js";

/** The tabs that list what the Terraform files declare. */
const PARTIAL = ["variables", "parameters", "resources", "dependencies"];

interface Tab {
  id: string;
  title: string;
  count?: number;
  panel: ComponentChildren;
}

function tabsOf(template: Template, form: Form | undefined, parameters: ComponentChildren): [Tab, ...Tab[]] {
  const { module, variables, excluded, problems: diagnostics } = template;
  const { providers, moduleCalls } = module;
  const evaluating = <Loading>Evaluating…</Loading>;
  return [
    { id: "files", title: "Files", panel: <Files template={template} /> },
    {
      id: "variables",
      title: "Variables",
      count: variables.length,
      panel: <Variables template={template} />,
    },
    {
      id: "parameters",
      title: "Parameters",
      count: form?.fields.length,
      panel: form ? parameters : evaluating,
    },
    {
      id: "resources",
      title: "Resources",
      count: form?.lifetimes.length,
      panel: form ? <Resources form={form} /> : evaluating,
    },
    {
      id: "dependencies",
      title: "Dependencies",
      count: providers.length + moduleCalls.length,
      panel: <Dependencies template={template} />,
    },
    {
      id: "left-out",
      title: "Left out",
      count: excluded.length,
      panel: <LeftOut excluded={excluded} adjusted={template.adjusted} />,
    },
    {
      id: "problems",
      title: "Problems",
      count: diagnostics.length,
      panel: diagnostics.length ? (
        <Problems diagnostics={diagnostics} files={filesByPath(template)} />
      ) : (
        <State icon="check" title="No problems found" />
      ),
    },
  ];
}

export interface WorkspaceProps {
  template: Template;
  /** When there are two sources, of which `template` is the later. */
  comparison?: Comparison;
  impact?: ShownImpact;
  evaluator: Evaluator;
}

/** The tabs, and the one that is open. */
export function Workspace({ template: later, comparison, impact, evaluator }: WorkspaceProps) {
  const route = useRoute();
  const wanted = route.tab ?? (route.file && "files");
  // The workspaces that a change could hurt were made with the earlier form.
  const isBefore =
    !!comparison && (route.side ?? (wanted === "parameters" ? "before" : "after")) === "before";
  const template = isBefore ? comparison.before : later;
  const [choices, setChoices] = useChoices(evaluator);
  const { form, risks } = useTrial(evaluator, choices, isBefore) ?? {};
  const parameters = form && (
    <Parameters
      form={form}
      choices={choices}
      onChoices={setChoices}
      outcome={
        isBefore && <OwnOutcome own={risks} any={comparison.report.risks} hasValues={evaluator.hasValues} />
      }
    />
  );
  // The other tabs keep to the later side, unless the earlier one is asked for.
  const listed = route.side === "before" ? template : later;
  const tabs = tabsOf(listed, form, parameters);
  const sided = tabs.map(({ id }) => id);
  if (impact)
    tabs.splice(comparison ? 0 : 1, 0, {
      id: "impact",
      title: "Impact",
      count: impact.workspaces?.length,
      panel: <Impact impact={impact} />,
    });
  if (comparison)
    tabs.unshift({
      id: "changes",
      title: "Changes",
      panel: <Changes comparison={comparison} impact={impact} />,
    });
  const current = tabs.find(({ id }) => id === wanted) ?? tabs[0];
  const errors = listed.problems.filter(isError);
  const problemLevel = errors.length > 0 ? "error" : listed.problems.length > 0 ? "warning" : "";
  const sideHref = (side?: string) => hrefOf({ ...route, tab: current.id, side });

  return (
    <section class="card workspace" aria-label="Details">
      <div class="tab-bar">
        <nav aria-label="Views">
          {tabs.map(({ id, title, count }) => (
            <a
              href={hrefOf({ ...route, tab: id, only: undefined, find: undefined })}
              aria-current={id === current.id}
            >
              {title}{" "}
              {count !== undefined && (
                <span class={`count ${id === "problems" ? problemLevel : ""}`}>{count}</span>
              )}
            </a>
          ))}
        </nav>
        {comparison && sided.includes(current.id) && (
          <div class="switch">
            <a href={sideHref("before")} aria-current={isBefore}>
              Before
            </a>
            <a href={sideHref("after")} aria-current={!isBefore}>
              After
            </a>
          </div>
        )}
      </div>
      {errors.length > 0 && !["changes", "problems"].includes(current.id) && !isBefore && (
        <p class="note error">
          <Icon name="error" />
          <span>
            These contents cannot be published.{" "}
            <a href={hrefOf({ ...route, tab: "problems" })}>See {counted(errors.length, "error")}</a>
          </span>
        </p>
      )}
      <div class={`panel panel-${current.id}`} key={current.id} tabIndex={-1}>
        {!template.module.complete && PARTIAL.includes(current.id) && (
          <p class="note warning">
            <Icon name="warning" /> A Terraform file could not be read, so this list may be incomplete.
          </p>
        )}
        <RouteContext.Provider
          value={{ ...route, side: isBefore && sided.includes(current.id) ? "before" : undefined }}
        >
          {current.panel}
        </RouteContext.Provider>
      </div>
    </section>
  );
}
