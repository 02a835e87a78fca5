// The list of workspaces, and the terms that narrow it.
import { Refusal } from "../refusal.js";
import { ok, type Call, type Routes } from "../route.js";
import type { Workspace } from "../state.js";
import { showWorkspace } from "../workspace-views.js";
import { maySee } from "./workspaces.js";

type Row = ReturnType<typeof showWorkspace>;
type Filter = (value: string, row: Row, workspace: Workspace, call: Call) => boolean;

const FILTERS: Record<string, Filter> = {
  name: (value, row) => row.name.toLowerCase().includes(value),
  owner: (value, row, _, call) => row.owner_name === (value === "me" ? call.user().username : value),
  template: (value, row) => row.template_name?.toLowerCase() === value,
  organization: (value, row) => [row.organization_id, row.organization_name].includes(value),
  status: (value, row) => row.latest_build.status === value,
  outdated: (value, row) => String(row.outdated) === value,
  dormant: (value, row) => value !== "true" || !!row.dormant_at,
  param: (value, _, { builds }) =>
    Object.entries(builds[0].values).some((pair) =>
      [pair[0], pair.join("=")].some((it) => it.toLowerCase() === value),
    ),
};

function refusal(field: string, detail: string): Refusal {
  return new Refusal(400, "Invalid workspace search query.", undefined, [{ field, detail }]);
}

/** A bare word is a name, or `owner/name`. */
function termsOf(word: string): [key: string, value: string][] {
  const [key = "", value] = word.split(/:(.*)/);
  if (value !== undefined) return [[key, value]];
  const [first = "", name] = word.split("/");
  return name === undefined
    ? [["name", first]]
    : [
        ["owner", first],
        ["name", name],
      ];
}

export const searchRoutes: Routes = {
  "GET /workspaces": (call) => {
    call.user();
    const words =
      call
        .query("q")
        .toLowerCase()
        .match(/(?:"[^"]*"|\S)+/g) ?? [];
    const terms = words.flatMap((word) => termsOf(word.replaceAll('"', "")));
    for (const [key] of terms) {
      if (!Object.hasOwn(FILTERS, key)) throw refusal(key, `"${key}" is not a valid query param`);
      if (key !== "param" && terms.filter(([other]) => other === key).length > 1)
        throw refusal(key, `Query param "${key}" provided more than once`);
    }
    const rows = [...call.state.workspaces].flatMap((workspace) => {
      if (!maySee(call, workspace)) return [];
      const row = showWorkspace(call.state, workspace);
      // Terms of one key are joined by "or".
      const fits = (key: string) =>
        terms.some(([own, value]) => own === key && FILTERS[key]?.(value, row, workspace, call));
      return terms.every(([key]) => fits(key)) ? [row] : [];
    });
    return ok({ workspaces: call.page(rows), count: rows.length });
  },
};
