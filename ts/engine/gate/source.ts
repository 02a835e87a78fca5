import type { Action } from "../../core/plan.js";
import type { Snapshot } from "../../core/snapshots.js";
import type { DesiredVersion } from "../plan.js";

/** An entry's contents, with the values that its build gets. Absent while they are unknown. */
export function sourceOf(entry: DesiredVersion = {}, build?: Action): Snapshot | undefined {
  const { contents, tfVars, sensitiveTfVars, unknownValues, unknownFiles } = entry;
  const sent = build?.kind === "build" ? build.variables : [];
  const given = {
    ...tfVars,
    ...sensitiveTfVars,
    ...Object.fromEntries(sent.map(({ name, value }) => [name, value])),
  };
  return contents && { contents, given, unknownValues, unknownFiles };
}
