// Archiving old versions.
import type { Deployment } from "../deployment.js";
import { applyVersionCommand, type PreparedVersionCommand } from "../version-commands.js";

interface Named {
  id: string;
  name: string;
}

export interface Pruned {
  archived: Named[];
  /** Those that would be archived, but that a workspace uses. Newest first. */
  inUse: Named[];
}

/** What a plan would archive. Coder itself refuses any in `alsoInUse`, which the plan did not foresee. */
export function describePrune(
  { plan, observation }: PreparedVersionCommand,
  alsoInUse: string[] = [],
): Pruned {
  const inUse = new Set([...plan.inUse, ...alsoInUse]);
  const named = ({ id, name }: Named) => ({ id, name });
  const chosen = plan.steps.flatMap(({ action }) => (action.kind === "archive" ? [named(action)] : []));
  return {
    archived: chosen.filter(({ id }) => !inUse.has(id)),
    inUse: observation.versions
      .filter(({ id }) => inUse.has(id))
      .reverse()
      .map(named),
  };
}

export async function prune(deployment: Deployment, prepared: PreparedVersionCommand): Promise<Pruned> {
  const { error, archived } = await applyVersionCommand(deployment, prepared);
  if (error) throw error;
  const refused = archived.filter(({ outcome }) => outcome === "in-use").map(({ id }) => id);
  return describePrune(prepared, refused);
}
