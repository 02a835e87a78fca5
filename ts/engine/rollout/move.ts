// Takes one workspace to the new version, and back if it fails there. src/rollout/history.rs says why the
// builds have the form that they have.
import type { BuildRequest, Transition, Workspace, WorkspaceBuild } from "../../client/index.js";
import type { Decision } from "../../core/rollout.js";
import { wordsFor } from "../../core/words.js";
import type { Deployment } from "../deployment.js";
import { hasSucceeded } from "../gate/fleet.js";
import { awaitAgents } from "../workspaces/agents.js";
import { isOver } from "../workspaces/waiting.js";
import { type BuildContext, Builds, Refused } from "./builds.js";
import { buildFault, pastOf } from "./faults.js";
import type { Ending } from "./report.js";

/** An agent may yet connect after its own timeout. It gets so many times as long in all. */
const PATIENCE = 5;
const INTERRUPTED = "the run was interrupted before it was checked";

export interface MoveContext extends BuildContext {
  /** It hears an interrupt, and reports nothing. */
  quiet: Deployment;
  targetId: string;
  timeoutMs: number;
}

/** Its methods throw `Overtaken` when someone else builds the workspace. */
export class Move {
  readonly #builds: Builds;

  constructor(
    private readonly context: MoveContext,
    private readonly workspace: Workspace,
  ) {
    this.#builds = new Builds(context, workspace, context.timeoutMs);
  }

  /** With `isTrial`, a stopped workspace is started, checked and stopped again. */
  async go({ route, sent, needsTrial }: Decision & { kind: "move" }, isTrial: boolean): Promise<Ending> {
    const request = { versionId: this.context.targetId, values: Object.entries(sent) };
    const wanted = route === "restart" || route === "repairRunning" ? "start" : "stop";
    try {
      if (route === "update" && (isTrial || needsTrial)) {
        // This stop marks the start as a trial. If Coder refuses the old version, the trial matters more.
        await this.#try("stop");
        if (!isOver(this.#builds.last)) return this.#late();
        if (this.context.quiet.signal.aborted) return { result: "waiting", reasons: [INTERRUPTED] };
        await this.#builds.make("start", request);
      } else {
        const isRunning = route === "restart" && hasSucceeded(this.#builds.last);
        await this.#builds.make(isRunning ? "stop" : wanted, request);
      }
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      return { result: "skipped", reasons: [error.message] };
    }
    return this.finish(wanted);
  }

  /** Goes on from the latest build, which is this run's or an earlier one's. */
  async finish(wanted: Transition): Promise<Ending> {
    const builds = this.#builds;
    await builds.awaitLast();
    const isHalfRestarted = wanted === "start" && builds.last.transition === "stop";
    const isOnTarget = builds.last.template_version_id === this.context.targetId;
    const refusal =
      isHalfRestarted && isOver(builds.last) && (hasSucceeded(builds.last) || !isOnTarget)
        ? await this.#try("start")
        : undefined;
    const build = builds.last;
    if (!isOver(build)) return this.#late();

    const isChecked = hasSucceeded(build) && build.transition === "start" && isOnTarget;
    const fault = refusal ?? (isChecked ? await this.#agentFault(build) : buildFault(build));
    if (fault === INTERRUPTED) return this.#abandon(wanted);
    if (fault && isOnTarget) return this.#fail(fault, wanted);

    const last = await this.#reach(wanted);
    if (last && isOnTarget) return this.#fail(last, wanted);
    const problem = last ?? (hasSucceeded(builds.last) ? undefined : fault);
    if (problem) return { result: "failed", reasons: [problem], log: this.#logOf(builds.last) };
    if (!isOnTarget) return { result: "waiting", reasons: ["another run had it in hand"], isBehind: true };
    const proof = builds.last.transition === "stop" ? "tried" : "started";
    return { result: "updated", reasons: [], proof: isChecked ? proof : undefined };
  }

  /** Gives Coder's refusal, if any. */
  async #try(transition: Transition, request?: BuildRequest): Promise<string | undefined> {
    try {
      await this.#builds.make(transition, request);
      return undefined;
    } catch (error) {
      if (error instanceof Refused) return error.message;
      throw error;
    }
  }

  /** Makes a build, and gives what went wrong with it. */
  async #attempt(transition: Transition, request?: BuildRequest): Promise<string | undefined> {
    const refusal = await this.#try(transition, request);
    const { last } = this.#builds;
    return refusal ?? (isOver(last) ? buildFault(last) : `its ${transition} build has not ended`);
  }

  /** Brings it to the wanted state on the version that it has, unless its owner has begun to use it. */
  async #reach(wanted: Transition): Promise<string | undefined> {
    if (this.#builds.last.transition === wanted) return undefined;
    if (wanted === "stop" && (await this.#isInUse())) return undefined;
    return this.#attempt(wanted);
  }

  async #isInUse(): Promise<boolean> {
    const { last_used_at: usedAt, latest_build: build } = await this.#builds.read();
    return build.transition === "start" && Date.parse(usedAt) > Date.parse(build.created_at);
  }

  async #agentFault(build: WorkspaceBuild): Promise<string | undefined> {
    const { quiet, timeoutMs } = this.context;
    try {
      return (await awaitAgents(quiet, build, Date.now() + timeoutMs, PATIENCE))?.summary;
    } catch (error) {
      if (quiet.signal.aborted) return INTERRUPTED;
      throw error;
    }
  }

  /** A workspace that was started for a trial is not left on a version that it has not proved. */
  async #abandon(wanted: Transition): Promise<Ending> {
    const { origin } = await pastOf(this.context.steadfast, this.#builds.last);
    const isBack = wanted === "stop" && !!origin && (await this.#putBack(origin, wanted)) === undefined;
    const problem = await this.#reach(wanted);
    if (problem) return { result: "failed", reasons: [problem], log: this.#logOf(this.#builds.last) };
    return { result: isBack ? "waiting" : "updated", reasons: [INTERRUPTED] };
  }

  async #fail(fault: string, wanted: Transition): Promise<Ending> {
    const build = this.#builds.last;
    const log = this.#logOf(build);
    // An agent also stops when its owner builds the workspace.
    await this.#builds.read();
    const { origin, hadFailure } = await pastOf(this.context.steadfast, build);
    if (hadFailure) {
      const problem = await this.#reach(wanted);
      const reasons = [`${fault}, and it had such a failure before`, ...(problem ? [problem] : [])];
      return { result: hasSucceeded(build) && !problem ? "updated" : "failed", reasons, log };
    }
    const obstacle = origin ? await this.#putBack(origin, wanted) : "its earlier builds cannot be read";
    if (obstacle === undefined) return { result: "restored", reasons: [fault], log, isNewFailure: true };
    const problem = isOver(this.#builds.last) ? await this.#reach(wanted) : undefined;
    const reasons = [fault, `it was not put back, since ${obstacle}`, ...(problem ? [problem] : [])];
    return { result: "failed", reasons, log, isNewFailure: true };
  }

  /** Gives what stood in the way, if anything. */
  async #putBack(origin: WorkspaceBuild, wanted: Transition): Promise<string | undefined> {
    if (!hasSucceeded(origin)) return "its last build on the earlier version did not succeed";
    if (await this.#isInUse()) return "it is in use";
    const way = await this.context.steadfastJudge.wayBack(await this.#builds.read(), origin);
    if ("why" in way) return `on the way back ${way.why}`;
    const request = { versionId: origin.template_version_id, values: Object.entries(way.values) };
    const { last } = this.#builds;
    const isRunning = last.transition === "start" && hasSucceeded(last);
    const problem = isRunning && wanted === "start" ? await this.#attempt("stop", request) : undefined;
    return problem ?? this.#attempt(wanted, request);
  }

  /** The build is left to run, since one that is cancelled can lose track of what it has made. */
  #late(): Ending {
    const { last } = this.#builds;
    const what =
      last.job.status === "pending" ? "no provisioner has taken its build" : "its build has not ended";
    const reason = `${what}. The next run goes on from there, or raise ${wordsFor("workspaceTimeout")}`;
    return { result: "failed", reasons: [reason], log: this.#logOf(last), isNewFailure: true };
  }

  #logOf(build: WorkspaceBuild): string {
    return logAddress(this.context.quiet, this.workspace, build);
  }
}

export function logAddress({ url }: Deployment, workspace: Workspace, build: WorkspaceBuild): string {
  return `${url}/@${workspace.owner_name}/${workspace.name}/builds/${build.build_number}`;
}
