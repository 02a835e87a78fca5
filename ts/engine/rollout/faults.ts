// What went wrong in a workspace's build, and whether it did before. It shows no log: that is the owner's.
import type { WorkspaceBuild } from "../../client/index.js";
import type { Deployment } from "../deployment.js";
import { hasSucceeded } from "../gate/fleet.js";
import { agentsOf, failedScripts } from "../workspaces/agents.js";
import { MANY_BUILDS } from "./judge.js";

export interface Past {
  /** The last build on another version. */
  origin?: WorkspaceBuild;
  /** The workspace had such a failure on that version too. */
  hadFailure: boolean;
}

/** The build must be over. */
export function buildFault(build: WorkspaceBuild): string | undefined {
  if (hasSucceeded(build)) return undefined;
  const ending = build.job.canceled_at ? "was cancelled" : "failed";
  return `its ${build.transition} build ${ending}`;
}

/** For a build that nobody has watched. An agent that may yet start is no fault. */
export async function recordedFault(deployment: Deployment, build: WorkspaceBuild) {
  if (!hasSucceeded(build) || build.transition !== "start") return buildFault(build);
  const late = agentsOf(build).find(({ status }) => status === "timeout");
  if (late) return `agent ${late.name} has not connected`;
  const [script] = await failedScripts(deployment, build);
  return script && `the script ${script} failed`;
}

export async function pastOf(deployment: Deployment, build: WorkspaceBuild): Promise<Past> {
  const all = (await deployment.client.workspaces.builds(build.workspace_id, MANY_BUILDS)) ?? [];
  const earlier = all.filter((it) => it.build_number < build.build_number);
  const origin = earlier.find((it) => it.template_version_id !== build.template_version_id);
  if (!origin) return { hadFailure: false };
  const hasFailed = (it: WorkspaceBuild) => !hasSucceeded(it) && !it.job.canceled_at;
  if (hasFailed(origin)) return { origin, hadFailure: true };

  const start = earlier.find(
    (it) => it.transition === "start" && it.template_version_id === origin.template_version_id,
  );
  if (!start || build.transition !== "start") return { origin, hadFailure: false };
  if (hasFailed(start) || !hasSucceeded(build)) return { origin, hadFailure: hasFailed(start) };
  const [now, then] = await Promise.all([failedScripts(deployment, build), failedScripts(deployment, start)]);
  return { origin, hadFailure: now.length > 0 && now.every((script) => then.includes(script)) };
}
