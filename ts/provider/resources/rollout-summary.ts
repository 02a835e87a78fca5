// What a rollout would do to people's workspaces, which its attributes do not show.
import type { Diagnostic } from "../../core/index.js";
import type { Deployment, Template } from "../../engine/deployment.js";
import { isSomeones } from "../../engine/gate/impact.js";
import { listWorkspaces } from "../../engine/workspaces/listing.js";
import { counted } from "../../report/words.js";
import type { Values } from "../protocol/index.js";
import { hasUnknown, isSet, text } from "./attributes.js";

function fateOfRunning({ restart_running: all, restart_idle: idle }: Values): string {
  if (all === true) return "Restart those that are running, which interrupts their owners";
  if (hasUnknown(all) || hasUnknown(idle)) return "Whether running ones are restarted is known only at apply";
  return isSet(idle)
    ? `Restart running ones that have been idle for ${text(idle)}; the others wait`
    : "Those that are running wait";
}

/** Nothing, if the template has no workspaces. The plan of the template says which version it is, and the outcomes. */
export async function rolloutSummary(
  deployment: Deployment,
  { id, name, organization_id: organizationId }: Template,
  config: Values,
): Promise<Diagnostic[]> {
  const { workspaces, gaps } = await listWorkspaces(deployment, { id, name, organizationId });
  const count = workspaces?.filter(isSomeones).length ?? 0;
  if (count === 0 && gaps.length === 0) return [];
  const whom = gaps.length > 0 ? "its workspaces" : `up to ${counted(count, "workspace")}`;
  const steps = [
    "Update those that are stopped; they end up stopped again",
    fateOfRunning(config),
    `Skip any for which the update is not fine${isSet(config.accept) ? ", unless its risk is accepted" : ""}`,
  ];
  const summary = `summary of the rollout. It moves ${whom} to the active version.`;
  const detail = steps.map((step) => `  - ${step}`).join("\n");
  return [{ severity: "warning", code: "plan-summary", summary, detail }];
}
