// Carries out a command that acts on the versions that a template has: promote, test, roll back or prune.
import type { Template } from "../client/index.js";
import { throwOnErrors } from "../core/index.js";
import { type VersionCommand, type VersionCommandPlan, planVersionCommand } from "../core/plan.js";
import { type Applied, Run } from "./run.js";
import type { Deployment } from "./deployment.js";
import { Gate } from "./gate/index.js";
import { NO_SURROUNDINGS, Observation, viewOf } from "./observation.js";
import type { DesiredTemplate, DesiredVersion } from "./plan.js";

export interface PreparedVersionCommand {
  plan: VersionCommandPlan;
  template: Template;
  observation: Observation;
  gate: Gate;
}

/** Writes nothing. Throws if the command is impossible. */
export async function prepareVersionCommand(
  deployment: Deployment,
  template: Template,
  wanted: VersionCommand,
): Promise<PreparedVersionCommand> {
  const observation = new Observation(deployment, template.id);
  const plan = await observation.answer(
    (observed) => planVersionCommand(wanted, observed),
    NO_SURROUNDINGS,
    viewOf(template),
  );
  throwOnErrors(plan.diagnostics);
  return { plan, template, observation, gate: new Gate(deployment, observation) };
}

export function applyVersionCommand(
  deployment: Deployment,
  { plan, template, gate }: PreparedVersionCommand,
  {
    strictness,
    ...entry
  }: Pick<DesiredVersion, "test" | "accept"> & Pick<DesiredTemplate, "strictness"> = {},
): Promise<Applied> {
  const subject = {
    desired: { settings: { name: template.name }, versions: [entry], strictness },
    organizationId: template.organization_id,
    template: viewOf(template),
    gate,
    versionIds: [plan.versionId],
  };
  return new Run(deployment, subject).all(plan.steps);
}
