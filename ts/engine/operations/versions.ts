// A template's versions, and what became of each.
import { versionStates, type VersionState } from "../../core/plan.js";
import type { Template, TemplateVersion } from "../deployment.js";
import { NO_SURROUNDINGS, type Observation, viewOf } from "../observation.js";

export interface ListedVersion {
  version: TemplateVersion;
  state: VersionState;
  /** Without its marks. */
  message: string;
}

/** Oldest first, archived ones included. */
export async function listVersions(observation: Observation, template: Template): Promise<ListedVersion[]> {
  const standings = await observation.answer(versionStates, NO_SURROUNDINGS, viewOf(template));
  return standings.map(({ state, message }, at) => ({ version: observation.versions[at]!, state, message }));
}
