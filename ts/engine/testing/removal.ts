// Deletes test workspaces, whatever state they are in. It never orphans their resources.
import { setTimeout as sleep } from "node:timers/promises";
import { CoderError } from "../../client/index.js";
import type { Diagnostic } from "../../core/index.js";
import type { Deployment } from "../deployment.js";
import { isLeftover, PREFIX } from "./names.js";
import { awaitBuild, isOver } from "../workspaces/waiting.js";

/** For the build that is under way, and then the delete. */
const TIME_LIMIT_MS = 30 * 60_000;
const TRIES = 5;
const PAUSE_MS = 500;

export interface Doomed {
  name: string;
  /** Its create got no reply, so it may yet appear. */
  isInDoubt?: boolean;
  /** A version on which it was sound, for when the last one cannot delete it. */
  soundVersionId?: string;
}

/** Goes on after an interrupt. Gives the error if the workspace is still there, or may be. */
export async function remove(
  given: Deployment,
  { name, isInDoubt, soundVersionId }: Doomed,
): Promise<Diagnostic[]> {
  const deployment = {
    ...given,
    client: given.client.withSignal(undefined),
    signal: new AbortController().signal,
  };
  const { workspaces } = deployment.client;
  const deadlineMs = Date.now() + TIME_LIMIT_MS;
  let [cause, refusals] = ["", 0];

  for (let tries = 0; tries < TRIES && refusals < 2; tries++) {
    if (tries > 0) await sleep(tries * PAUSE_MS);
    try {
      const workspace = await workspaces.named(name);
      if (!workspace && isInDoubt && tries < 2) continue;
      if (!workspace) return [];
      deployment.report({ kind: "step", text: `Delete the test workspace ${name}` });

      let build = workspace.latest_build;
      if (!isOver(build) && build.transition !== "delete") await workspaces.tryToCancel(build);
      build = await awaitBuild(deployment, build, deadlineMs);
      const isDeleted = () => build.transition === "delete" && build.job.status === "succeeded";
      if (isOver(build) && !isDeleted()) {
        const begun = await workspaces.begin(workspace.id, "delete", {
          versionId: refusals > 0 ? soundVersionId : undefined,
        });
        build = await awaitBuild(deployment, begun, deadlineMs);
      }
      if (isDeleted()) return [];
      cause = `Its ${build.transition} build ${isOver(build) ? `failed: ${build.job.error}` : "has not ended."}`;
      refusals++;
    } catch (error) {
      if (!(error instanceof CoderError)) throw error;
      cause = error.message;
      refusals += Number(error.status === 400);
    }
  }
  const summary = `the test workspace ${name} could not be deleted, and its resources may still run`;
  const detail = `${deployment.screen?.(cause) ?? cause}\nDelete it with: coder delete ${name}`;
  return [{ severity: "error", code: "test-workspace-left", summary, detail }];
}

const sweeps = new WeakMap<Deployment["client"], Promise<unknown>>();

/** Deletes what the user's killed runs have left, once a run. What fails is a warning. */
export async function sweep(deployment: Deployment): Promise<Diagnostic[]> {
  const earlier = sweeps.get(deployment.client);
  if (earlier) return earlier.then(() => []);
  const work = async () => {
    const leftovers = (await deployment.client.workspaces.own(PREFIX)).filter(({ name }) => isLeftover(name));
    const removals = leftovers.map(({ name, template_active_version_id: soundVersionId }) =>
      remove(deployment, { name, soundVersionId }),
    );
    return (await Promise.all(removals)).flat().map((it): Diagnostic => ({ ...it, severity: "warning" }));
  };
  const sweeping = work();
  sweeps.set(
    deployment.client,
    sweeping.catch(() => sweeps.delete(deployment.client)),
  );
  return sweeping;
}
