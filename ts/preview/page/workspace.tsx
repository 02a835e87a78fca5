import type { ComponentChildren } from "preact";
import { isError } from "../../core/diagnostics.js";
import type { Template } from "../model.js";
import { Dependencies } from "./details/dependencies.js";
import { LeftOut } from "./details/left-out.js";
import { Parameters } from "./details/parameters.js";
import { Variables } from "./details/variables.js";
import { Files } from "./files/files.js";
import { counted } from "./format.js";
import { Icon } from "./parts/icon.js";
import { Problems } from "./parts/problems.js";
import { State } from "./parts/state.js";
import { hrefOf, useRoute } from "./route.js";

interface Tab {
  id: string;
  title: string;
  count?: number;
  panel: ComponentChildren;
}

function tabsOf(template: Template): [Tab, ...Tab[]] {
  const { module, variables, excluded, diagnostics } = template;
  const { parameters, providers, moduleCalls } = module;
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
      count: parameters.length,
      panel: <Parameters parameters={parameters} />,
    },
    {
      id: "dependencies",
      title: "Dependencies",
      count: providers.length + moduleCalls.length,
      panel: <Dependencies module={module} />,
    },
    { id: "left-out", title: "Left out", count: excluded.length, panel: <LeftOut excluded={excluded} /> },
    {
      id: "problems",
      title: "Problems",
      count: diagnostics.length,
      panel: diagnostics.length ? (
        <Problems diagnostics={diagnostics} />
      ) : (
        <State icon="check" title="No problems found" />
      ),
    },
  ];
}

interface WorkspaceProps {
  template: Template;
  /** The comparison, when there are two sources. */
  changes?: ComponentChildren;
}

/** The tabs, and the one that is open. */
export function Workspace({ template, changes }: WorkspaceProps) {
  const route = useRoute();
  const tabs = tabsOf(template);
  if (changes) tabs.unshift({ id: "changes", title: "Changes", panel: changes });
  const current = tabs.find(({ id }) => id === (route.tab ?? (route.file && "files"))) ?? tabs[0];
  const errors = template.diagnostics.filter(isError);
  const problemLevel = errors.length > 0 ? "error" : template.diagnostics.length > 0 ? "warning" : "";
  const sideHref = (side?: string) => hrefOf({ ...route, tab: current.id, side });

  return (
    <section class="card workspace" aria-label="Details">
      <div class="tab-bar">
        <nav aria-label="Views">
          {tabs.map(({ id, title, count }) => (
            <a href={hrefOf({ ...route, tab: id })} aria-current={id === current.id}>
              {title}{" "}
              {count !== undefined && (
                <span class={`count ${id === "problems" ? problemLevel : ""}`}>{count}</span>
              )}
            </a>
          ))}
        </nav>
        {changes && current.id !== "changes" && (
          <div class="switch">
            <a href={sideHref("before")} aria-current={route.side === "before"}>
              Before
            </a>
            <a href={sideHref()} aria-current={route.side !== "before"}>
              After
            </a>
          </div>
        )}
      </div>
      {errors.length > 0 &&
        current.id !== "problems" &&
        (current.id !== "changes" || route.side !== "before") && (
          <p class="note error">
            <Icon name="error" />
            <span>
              These contents cannot be published.{" "}
              <a href={hrefOf({ ...route, tab: "problems" })}>See {counted(errors.length, "error")}</a>
            </span>
          </p>
        )}
      <div class={`panel panel-${current.id}`} key={current.id}>
        {current.panel}
      </div>
    </section>
  );
}
