// The deployment that a state belongs to. Any other would answer that its template is gone.
import { failure } from "../../core/index.js";
import type { Deployment } from "../../engine/deployment.js";
import { deploymentId, hasOrganization } from "../../engine/templates.js";
import type { Values } from "../protocol/index.js";
import { text } from "./attributes.js";

/** Throws if the state was written against another deployment. A new URL of the same one is fine. */
export async function requireHome(deployment: Deployment, state: Values): Promise<void> {
  const [stored, reached] = [text(state.deployment_id), await deploymentId(deployment)];
  if (stored && reached && stored !== reached) throw changed(deployment);
}

/** For a template that is not found. A state of schema 1 names no deployment, but its organization tells. */
export async function requireGone(deployment: Deployment, state: Values): Promise<void> {
  if (text(state.deployment_id) && (await deploymentId(deployment))) return;
  if (!(await hasOrganization(deployment, text(state.organization_id) ?? ""))) throw changed(deployment);
}

function changed({ url }: Deployment): Error {
  return failure(
    "deployment-changed",
    `the state belongs to another Coder deployment than ${url}`,
    "Check the provider's url, CODER_URL and `coder login`. Each deployment needs a state of its own.\n" +
      "If the first one is gone for good, take the template out of the state with `terraform state rm`.",
  );
}
