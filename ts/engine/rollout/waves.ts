// Carries out one template's rollout, wave by wave, until it is done or something halts it.
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Workspace } from "../../client/index.js";
import { type Diagnostic, DiagnosticError } from "../../core/index.js";
import { type Decision, limitsOf, type RolloutLimits, type RolloutSchedule } from "../../core/rollout.js";
import type { Deployment } from "../deployment.js";
import { hasSucceeded } from "../gate/fleet.js";
import { isSomeones } from "../gate/impact.js";
import { agentsOf, isReady } from "../workspaces/agents.js";
import { isOver } from "../workspaces/waiting.js";
import { Overtaken } from "./builds.js";
import { pastOf, recordedFault } from "./faults.js";
import { Judge, type Subject } from "./judge.js";
import { logAddress, Move, type MoveContext } from "./move.js";
import { countResults, describeCounts, type Ending } from "./report.js";

/** How often one workspace is judged anew because someone else has built it. */
const TRIES = 3;
/** Some CI systems end a job that stays silent. */
const SIGN_OF_LIFE_MS = 60_000;
const LONGEST_BAKE_PAUSE_MS = 15_000;

export type Halt = "failures" | "activation" | "interrupt" | "time" | "coder";

const HALTED: Record<Halt, string> = {
  failures: "the rollout halted before its turn",
  activation: "the active version changed before its turn",
  interrupt: "the run was interrupted before its turn",
  time: "the run's time was up before its turn",
  coder: "a request to Coder failed before its turn",
};

export interface PlannedWaves {
  subject: Subject;
  judge: Judge;
  /** The time limit counts from it. */
  beganMs: number;
  /** Those that the search selects, and any other that an earlier run has left half way. */
  workspaces: Workspace[];
  /** The ids of the latest builds of all the template's workspaces. */
  knownBuilds: Set<string>;
  schedule: RolloutSchedule;
  parallel: number;
}

/** What becomes of a workspace that is left as it is. */
export function endingOf(decision: Decision): Ending | undefined {
  if (decision.kind === "current") return { result: "current", reasons: [] };
  if (decision.kind !== "waiting" && decision.kind !== "skipped") return undefined;
  return { result: decision.kind, reasons: decision.reasons };
}

export class Waves {
  /** By the workspace's id. One that was deleted meanwhile has none. */
  readonly endings = new Map<string, Ending & { workspace: Workspace }>();
  halt?: Halt;
  /** Of the request that halted it. */
  readonly errors: Diagnostic[] = [];
  readonly #limits: RolloutLimits;
  readonly #context: MoveContext;
  readonly #deadlineMs: number;
  #failures = 0;

  constructor(
    private readonly deployment: Deployment,
    private readonly plan: PlannedWaves,
  ) {
    const { subject } = plan;
    const quiet = { ...deployment, report: () => {}, progress: undefined };
    const steadfast = {
      ...quiet,
      client: deployment.client.withSignal(undefined),
      signal: new AbortController().signal,
    };
    this.#limits = limitsOf(subject.options);
    this.#deadlineMs = plan.beganMs + (this.#limits.timeoutMs ?? Infinity);
    this.#context = {
      quiet,
      steadfast,
      steadfastJudge: new Judge(steadfast, subject),
      userId: subject.userId,
      targetId: subject.version.id,
      timeoutMs: this.#limits.workspaceTimeoutMs,
      made: new Set(),
      quickestMs: new Map(),
    };
  }

  async run(): Promise<void> {
    const { workspaces, schedule } = this.plan;
    const queue = schedule.order.map((at) => workspaces[at]!);
    const sizes = [...schedule.waves];
    const unfinished = workspaces.filter((_, at) => schedule.decisions[at]!.kind === "finish");
    for (const [at, workspace] of workspaces.entries()) {
      const ending = endingOf(schedule.decisions[at]!);
      if (ending) this.#record(workspace, ending);
    }
    const sayWhy = () =>
      this.#say("Interrupted. The workspaces in hand are brought back to their state first.");
    this.deployment.signal.addEventListener("abort", sayWhy);
    try {
      // A halt does not keep these from being finished.
      const finished = await this.#each("Finishing", unfinished, (it) =>
        this.#take(it, { onlyFinish: true }),
      );
      const behind = unfinished.filter(({ id }) => this.endings.get(id)?.isBehind);
      const rest = finished.filter(({ isBehind }) => !isBehind);
      if (rest.length > 0) this.#say(`left half way   ${this.#describe(rest)}`);
      queue.unshift(...behind);
      if (behind.length > 0) sizes.push((sizes.pop() ?? 0) + behind.length);
      if (queue.length > 0) await this.#guard(() => this.#recallTrials());
      await this.#runWaves(queue, sizes);
    } finally {
      this.deployment.signal.removeEventListener("abort", sayWhy);
    }
    if (this.deployment.signal.aborted) this.halt ??= "interrupt";
    const reason = this.halt ? HALTED[this.halt] : "the last wave was full. The next run goes on";
    for (const workspace of queue) this.#record(workspace, { result: "waiting", reasons: [reason] });
  }

  /** What it takes is removed from the queue. */
  async #runWaves(queue: Workspace[], waves: number[]): Promise<void> {
    const { workspaces, schedule } = this.plan;
    const isNeverStarted = (it?: Decision) => it?.kind === "move" && it.route === "repairStopped";
    const neverStarted = new Set(workspaces.filter((_, at) => isNeverStarted(schedule.decisions[at])));
    const canProve = () => queue.some((it) => !neverStarted.has(it));
    for (const [wave, size] of waves.entries()) {
      if (queue.length > 0 && wave > 0) await this.#guard(() => this.#bake());
      if (queue.length === 0 || this.#isHalted()) return;
      const label = `wave ${wave + 1} of ${waves.length}`;
      const take = (count: number) =>
        this.#each(label, queue.splice(0, count), (it) => this.#takeInTurn(it, wave === 0));
      const endings = await take(size);
      // A workspace that its owner took, or that was broken already, proves nothing.
      while (wave === 0 && !endings.some((it) => it.proof) && canProve() && !this.#isHalted())
        endings.push(...(await take(1)));
      this.#say(`${label}   ${this.#describe(endings)}`);
    }
  }

  async #each(
    label: string,
    workspaces: Workspace[],
    work: (workspace: Workspace) => Promise<Ending | undefined>,
  ): Promise<Ending[]> {
    let done = 0;
    if (workspaces.length > 0) this.deployment.progress?.(label, done, workspaces.length);
    const timer = setInterval(
      () => this.#say(`${label}   ${done} of ${workspaces.length} so far`),
      SIGN_OF_LIFE_MS,
    );
    const endings = await pLimit(this.plan.parallel)
      .map(workspaces, async (workspace) => {
        const ending = await work(workspace);
        if (ending) this.#record(workspace, ending);
        this.deployment.progress?.(label, ++done, workspaces.length);
        return ending;
      })
      .finally(() => clearInterval(timer));
    return endings.filter((it) => it !== undefined);
  }

  async #takeInTurn(workspace: Workspace, isTrial: boolean): Promise<Ending | undefined> {
    return this.#isHalted() ? this.#notTaken() : this.#take(workspace, { isTrial });
  }

  /** Reads and judges the workspace again, and does what is right for it now. */
  async #take(planned: Workspace, { isTrial = false, onlyFinish = false }): Promise<Ending | undefined> {
    const { judge, subject } = this.plan;
    let isTouched = false;
    try {
      for (let tries = 0; tries < TRIES; tries++) {
        const workspace = await this.deployment.client.workspaces.get(planned.id);
        if (!workspace) return undefined;
        if (workspace.template_active_version_id !== subject.version.id) this.halt ??= "activation";
        const isChanged = workspace.latest_build.id !== planned.latest_build.id;
        const decision = (await judge.schedule([workspace], isChanged)).decisions[0]!;
        if (decision.kind === "current" && isTouched) return { result: "updated", reasons: [] };
        if (decision.kind !== "finish" && decision.kind !== "move") return endingOf(decision);
        if (decision.kind === "move" && onlyFinish) return { result: "waiting", reasons: [], isBehind: true };
        if (decision.kind === "move" && this.#isHalted()) return this.#notTaken();

        const move = new Move(this.#context, workspace);
        isTouched = true;
        try {
          return await (decision.kind === "move" ? move.go(decision, isTrial) : move.finish(decision.wanted));
        } catch (error) {
          if (!(error instanceof Overtaken)) throw error;
        }
      }
      return { result: "waiting", reasons: ["someone else has built it during the run"] };
    } catch (error) {
      this.#haltOn(error);
      if (!isTouched || this.halt === "interrupt") return this.#notTaken();
      return { result: "failed", reasons: ["a request to Coder failed. The next run goes on from there"] };
    }
  }

  /** A trial that failed, and could not be put back, would otherwise be tried on another workspace in each run. */
  async #recallTrials(): Promise<void> {
    const { workspaces, schedule } = this.plan;
    for (const [at, decision] of schedule.decisions.entries()) {
      if (decision.kind !== "current" || !decision.trialId) continue;
      const trial = await this.deployment.client.workspaces.build(decision.trialId);
      await this.#inspect({ ...workspaces[at]!, latest_build: trial }, "when an earlier run tried it");
    }
  }

  /** Waits, and watches what happens to those who start the new version by themselves. */
  async #bake(): Promise<void> {
    const { bakeMs } = this.#limits;
    const { subject, knownBuilds } = this.plan;
    const { id, name, organization_id: organizationId } = subject.template;
    if (bakeMs === 0 || this.#isHalted()) return;
    this.#say(`Watching for ${subject.options.bake} before the next wave`);
    const endMs = Math.min(Date.now() + bakeMs, this.#deadlineMs);
    while (Date.now() < endMs && !this.#isHalted()) {
      const pauseMs = Math.min(Math.max(bakeMs / 10, 250), LONGEST_BAKE_PAUSE_MS, endMs - Date.now());
      await sleep(pauseMs, undefined, { signal: this.deployment.signal });
      const { workspaces } = await this.deployment.client.workspaces.ofTemplate({ id, name, organizationId });
      for (const workspace of workspaces.filter(isSomeones)) {
        const build = workspace.latest_build;
        if (workspace.template_active_version_id !== subject.version.id) this.halt ??= "activation";
        const isNews = !knownBuilds.has(build.id) && !this.#context.made.has(build.id);
        const isSound = hasSucceeded(build) && agentsOf(build).every(isReady);
        if (!isNews || !isOver(build) || isSound || build.job.canceled_at) continue;
        if (build.template_version_id === subject.version.id)
          await this.#inspect(workspace, "in its owner's hands");
      }
    }
  }

  /** Counts the workspace's latest build, which this run has not made, if it shows a new failure. */
  async #inspect(workspace: Workspace, when: string): Promise<void> {
    const build = workspace.latest_build;
    if (this.endings.get(workspace.id)?.isNewFailure) return;
    const fault = await recordedFault(this.deployment, build);
    if (!fault || (await pastOf(this.deployment, build)).hadFailure) return;
    const log = logAddress(this.deployment, workspace, build);
    this.#record(workspace, { result: "failed", reasons: [`${fault} ${when}`], log, isNewFailure: true });
  }

  #record(workspace: Workspace, ending: Ending): void {
    const earlier = this.endings.get(workspace.id);
    if (earlier?.isNewFailure) return;
    this.endings.set(workspace.id, { ...ending, workspace: earlier?.workspace ?? workspace });
    if (ending.isNewFailure && ++this.#failures > this.#limits.maxFailures) this.halt = "failures";
  }

  async #guard(work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => this.#haltOn(error));
  }

  #haltOn(error: unknown): void {
    if (this.deployment.signal.aborted) return void (this.halt ??= "interrupt");
    if (!(error instanceof DiagnosticError)) throw error;
    if (this.errors.length === 0) this.errors.push(...error.diagnostics);
    this.halt ??= "coder";
  }

  #isHalted(): boolean {
    if (this.deployment.signal.aborted) this.halt ??= "interrupt";
    if (Date.now() >= this.#deadlineMs) this.halt ??= "time";
    return this.halt !== undefined;
  }

  #notTaken(): Ending {
    return { result: "waiting", reasons: [HALTED[this.halt!]] };
  }

  #describe(endings: Ending[]): string {
    const tried = endings.filter(({ proof }) => proof === "tried").length;
    const trials =
      tried > 0 && `${tried} started on ${this.plan.subject.version.name}, healthy, stopped again`;
    const others = describeCounts(countResults(endings.filter(({ proof }) => proof !== "tried")));
    return [trials, others].filter(Boolean).join("; ") || "none left";
  }

  #say(text: string): void {
    this.deployment.report({ kind: "step", text, template: this.plan.subject.template.name });
  }
}
