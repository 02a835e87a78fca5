// Promoting, rolling back and pruning.
import type { Template } from "../client/index.js";
import { throwOnErrors } from "../core/index.js";
import { planRollout, type Rollout, type RolloutPlan } from "../core/plan.js";
import { type Applied, Run } from "./run.js";
import type { Deployment } from "./deployment.js";
import { NO_SURROUNDINGS, Observation, viewOf } from "./observation.js";
import type { DesiredTemplate, DesiredVersion } from "./plan.js";

export interface PreparedMove {
  plan: RolloutPlan;
  template: Template;
  observation: Observation;
}

/** Writes nothing. Throws if the rollout is impossible. */
export async function prepareMove(
  deployment: Deployment,
  template: Template,
  rollout: Rollout,
): Promise<PreparedMove> {
  const observation = new Observation(deployment, template.id);
  const plan = await observation.answer(
    (observed) => planRollout(rollout, observed),
    NO_SURROUNDINGS,
    viewOf(template),
  );
  throwOnErrors(plan.diagnostics);
  return { plan, template, observation };
}

export function applyMove(
  deployment: Deployment,
  { plan, template }: PreparedMove,
  {
    strictness,
    ...entry
  }: Pick<DesiredVersion, "test" | "accept"> & Pick<DesiredTemplate, "strictness"> = {},
): Promise<Applied> {
  const subject = {
    desired: { settings: { name: template.name }, versions: [entry], strictness },
    organizationId: template.organization_id,
    templateId: template.id,
    versionIds: [plan.versionId],
  };
  return new Run(deployment, subject).all(plan.steps);
}
