// The gate of one template, which every activation passes.
import { checkSnapshot } from "../../core/evaluated.js";
import type { Diagnostic } from "../../core/index.js";
import type { Snapshot } from "../../core/snapshots.js";
import type { Deployment } from "../deployment.js";
import type { Observation } from "../observation.js";
import { listWorkspaces } from "../workspaces/listing.js";
import { Fleet } from "./fleet.js";
import { type Impact, measureImpact, type Question } from "./impact.js";

export type { AffectedWorkspace, Impact, Question } from "./impact.js";
export type { Source, Target } from "./updates.js";

export class Gate {
  readonly fleet: Fleet;

  constructor(
    private readonly deployment: Deployment,
    private readonly observation: Observation,
  ) {
    this.fleet = new Fleet(deployment, observation);
  }

  /** What is wrong with a source, whoever updates to it. */
  async check(source: Snapshot): Promise<Diagnostic[]> {
    return checkSnapshot(await this.deployment.modules.attach(source));
  }

  /** For the workspaces as the observation saw them. */
  async measure(question: Question): Promise<Impact> {
    return measureImpact(this.fleet, await this.observation.loadWorkspaces(question.template), question);
  }

  /** For an activation, with the workspaces as they are now. */
  async measureAfresh(question: Omit<Question, "stakes">): Promise<Impact> {
    const { id, organizationId, settings } = question.template;
    const listing = await listWorkspaces(this.deployment, { id, organizationId, name: settings.name ?? "" });
    return measureImpact(this.fleet, listing, { ...question, stakes: "activation" });
  }
}
