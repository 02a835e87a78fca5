import type { Action } from "../../core/plan.js";
import type { DesiredVersion } from "../plan.js";
import type { Source } from "./updates.js";

/** An entry's contents, with the values and tags that its build gets. Absent while they are unknown. */
export function sourceOf(entry: DesiredVersion = {}, build?: Action): Source | undefined {
  const { contents, tfVars, sensitiveTfVars, unknownValues, unknownFiles } = entry;
  const sent = build?.kind === "build" ? build.variables : [];
  const given = {
    ...tfVars,
    ...sensitiveTfVars,
    ...Object.fromEntries(sent.map(({ name, value }) => [name, value])),
  };
  const tags = build?.kind === "build" ? Object.fromEntries(build.tags) : undefined;
  return contents && { snapshot: { contents, given, unknownValues, unknownFiles }, tags };
}
