// The two sides of each reviewed template, for a front end that goes on evaluating them.
import type { Deployment } from "../../deployment.js";
import type { RemoteModules } from "../../modules/index.js";
import { withBuiltModules } from "../compare.js";
import type { Reviewed } from "./reviewed.js";

/** Gives each side the remote modules that the review did not keep, or did not need. */
export async function attachModules(
  templates: readonly Reviewed[],
  modules: RemoteModules,
  deployment?: Deployment,
): Promise<void> {
  const attach = async ({ sides, baseVersionId }: Reviewed) => {
    if (sides.after && !sides.after.modules) sides.after = await modules.attach(sides.after);
    if (!sides.before || sides.before.modules) return;
    sides.before = await (deployment && baseVersionId
      ? withBuiltModules({ ...deployment, modules }, sides.before, baseVersionId)
      : modules.attach(sides.before));
  };
  await Promise.all(templates.map(attach));
}
