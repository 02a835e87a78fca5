// A row of builds of one workspace that its owner, or another rollout, may take over at any moment.
import { setTimeout as sleep } from "node:timers/promises";
import {
  type BuildRequest,
  CoderError,
  type Transition,
  type Workspace,
  type WorkspaceBuild,
} from "../../client/index.js";
import type { Deployment } from "../deployment.js";
import { awaitBuild, isOver } from "../workspaces/waiting.js";
import type { Judge } from "./judge.js";

const TRIES = 4;
/** For a request whose reply was lost to take effect. */
const PAUSE_MS = 300;

/** Someone else has built the workspace, so it is theirs now. */
export class Overtaken extends Error {}

/** Coder made no build, and would not on another try. */
export class Refused extends Error {}

export interface BuildContext {
  /** It is deaf to an interrupt, since a workspace must not be left half way. */
  steadfast: Deployment;
  /** On that deployment. */
  steadfastJudge: Judge;
  userId: string;
  /** The ids of the builds that this run has made. */
  made: Set<string>;
  /** For each kind of build, how long the quickest one took. */
  quickestMs: Map<string, number>;
}

export class Builds {
  /** The workspace's latest, unless it has been overtaken. */
  last: WorkspaceBuild;
  #isFresh = true;

  /** The workspace must just have been read. */
  constructor(
    private readonly context: BuildContext,
    private readonly workspace: Workspace,
    private readonly timeoutMs: number,
  ) {
    this.last = workspace.latest_build;
  }

  /** Throws if it has been overtaken. */
  async read(): Promise<Workspace> {
    const workspace = await this.context.steadfast.client.workspaces.get(this.workspace.id);
    if (workspace?.latest_build.id !== this.last.id) throw new Overtaken();
    return workspace;
  }

  /** Gives the build once it is over, or once the time is up. */
  async make(transition: Transition, request: BuildRequest = {}): Promise<WorkspaceBuild> {
    const expected = this.last.build_number + 1;
    this.last = await this.#begin(transition, { ...request, reason: "cli" });
    this.context.made.add(this.last.id);
    const build = await this.awaitLast();
    if (build.build_number === expected || !isOver(build)) return build;
    await this.#undo();
    throw new Overtaken();
  }

  async awaitLast(): Promise<WorkspaceBuild> {
    const { steadfast, quickestMs, made } = this.context;
    const kind = `${this.last.transition} ${this.last.template_version_id}`;
    const expectedMs = made.has(this.last.id) ? quickestMs.get(kind) : 0;
    this.#isFresh = false;
    this.last = await awaitBuild(steadfast, this.last, Date.now() + this.timeoutMs, expectedMs);
    const { created_at: createdAt, job } = this.last;
    if (job.status === "succeeded") {
      const tookMs = Date.parse(job.completed_at!) - Date.parse(createdAt);
      quickestMs.set(kind, Math.min(tookMs, quickestMs.get(kind) ?? Infinity));
    }
    return this.last;
  }

  async #begin(transition: Transition, request: BuildRequest): Promise<WorkspaceBuild> {
    const { workspaces } = this.context.steadfast.client;
    const versionId = request.versionId ?? this.last.template_version_id;
    const isOurs = (build: WorkspaceBuild) =>
      build.initiator_id === this.context.userId &&
      build.transition === transition &&
      build.template_version_id === versionId;
    let isInDoubt = false;
    for (let tries = 1; ; tries++) {
      const latest = this.#isFresh ? this.last : (await workspaces.get(this.workspace.id))?.latest_build;
      this.#isFresh = false;
      if (latest?.id !== this.last.id) {
        if (latest && isInDoubt && isOurs(latest)) return latest;
        throw new Overtaken();
      }
      try {
        return await workspaces.begin(this.workspace.id, transition, request);
      } catch (error) {
        if (!(error instanceof CoderError)) throw error;
        if (isFinal(error)) throw refusalOf(error);
        const mayBeBusy = error.mayHaveActed || [404, 409, 410].includes(error.status ?? 0);
        if (!mayBeBusy || tries === TRIES) throw error;
        isInDoubt ||= error.mayHaveActed;
        if (error.mayHaveActed) await sleep(tries * PAUSE_MS);
      }
    }
  }

  /**
   * Coder cannot make a build depend on the latest one. Another was begun and ended between the read and
   * the write, so this one may have gone against it.
   */
  async #undo(): Promise<void> {
    const { steadfast, steadfastJudge } = this.context;
    const workspace = await steadfast.client.workspaces.get(this.workspace.id);
    // Coder builds a deleted workspace too, and what that has made would be left for good.
    if (!workspace) {
      await steadfast.client.workspaces.begin(this.workspace.id, "delete");
      return;
    }
    if (workspace.latest_build.id !== this.last.id) return;
    const builds = (await steadfast.client.workspaces.builds(workspace.id, 20)) ?? [];
    const theirs = builds.filter(({ build_number: number }) => number < this.last.build_number);
    const wanted = theirs.length > 0 ? steadfastJudge.wanted(workspace, theirs) : this.last.transition;
    if (wanted !== this.last.transition && wanted !== "delete") await this.make(wanted);
  }
}

/** Coder refuses an archived version with an internal error. */
function isFinal({ status, coderMessage }: CoderError): boolean {
  return !!coderMessage && (status === 400 || status === 403 || /^archived/i.test(coderMessage));
}

function refusalOf({ coderMessage, diagnostics, message }: CoderError): Refused {
  const said = [coderMessage ?? message, diagnostics[0]?.detail].filter(Boolean).join(" ");
  return new Refused(`Coder refused it: ${said.replace(/\s+/g, " ")}`);
}
