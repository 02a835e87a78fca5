// Polling until a deadline.
import { setTimeout as sleep } from "node:timers/promises";
import { CoderError, type WorkspaceBuild } from "../../client/index.js";
import type { Deployment } from "../deployment.js";

const FIRST_PAUSE_MS = 20;
/** Coder allows each path 512 requests a minute. */
const STEADY_PAUSE_MS = 125;
const MOST_PAUSE_MS = 1000;
const MOST_EXPECTED_MS = 10_000;

/** It doubles up to the steady pause. Later, a hundredth of the wait so far is too little to notice. */
function pauseAfter(waitedMs: number): number {
  const early = Math.min(FIRST_PAUSE_MS + waitedMs, STEADY_PAUSE_MS);
  return Math.min(Math.max(early, waitedMs / 100), MOST_PAUSE_MS);
}

/** Reads until `isFinal` or the deadline, and gives the last that it saw. It outlasts a restart of Coder. */
export async function poll<T>(
  { signal }: Deployment,
  deadlineMs: number,
  first: T,
  read: () => Promise<T>,
  isFinal: (seen: T) => boolean,
): Promise<T> {
  const started = Date.now();
  let seen = first;
  while (!isFinal(seen) && Date.now() < deadlineMs) {
    await sleep(pauseAfter(Date.now() - started), undefined, { signal });
    try {
      seen = await read();
    } catch (error) {
      if (!(error instanceof CoderError && error.mayPass) || Date.now() >= deadlineMs) throw error;
    }
  }
  return seen;
}

export function isOver({ job }: WorkspaceBuild): boolean {
  return !!job.completed_at;
}

/** With `expectedMs`, a build that has just begun is first looked at after that time. */
export async function awaitBuild(
  deployment: Deployment,
  build: WorkspaceBuild,
  deadlineMs: number,
  expectedMs = 0,
): Promise<WorkspaceBuild> {
  const quietMs = Math.min(expectedMs, MOST_EXPECTED_MS, deadlineMs - Date.now()) - FIRST_PAUSE_MS;
  if (!isOver(build) && quietMs > 0) await sleep(quietMs, undefined, { signal: deployment.signal });
  return poll(deployment, deadlineMs, build, () => deployment.client.workspaces.build(build.id), isOver);
}
