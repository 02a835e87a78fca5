// One test workspace, taken through its stages.
import { type BuildRequest, CoderError, type Transition, type WorkspaceBuild } from "../../client/index.js";
import type { Applied } from "../../core/testing.js";
import { type Diagnostic, type DiagnosticError, failure } from "../../core/index.js";
import { wordsFor } from "../../core/words.js";
import { isShown, lineOf, tailOf } from "../build.js";
import type { Deployment } from "../deployment.js";
import { agentsOf, awaitAgents } from "../workspaces/agents.js";
import { newName } from "./names.js";
import { remove } from "./removal.js";
import { awaitBuild, isOver } from "../workspaces/waiting.js";

/** Coder stops it so long after the deadline, should this process be killed. */
const AUTOSTOP_MS = 30 * 60_000;
const QUOTA =
  "The token's user has no quota left for it. Stop or delete one of their workspaces, or raise the quota.";

export class TestWorkspace {
  readonly name: string;
  /** What it is doing, or was when it failed. */
  stage = "";
  #id?: string;
  #isInDoubt = false;
  #firstVersionId?: string;

  constructor(
    private readonly deployment: Deployment,
    private readonly deadlineMs: number,
    /** The lines to show of a script's log, once the workspace has been on these versions. */
    private readonly screenLog: (log: string, versionIds: string[]) => Promise<string[]>,
  ) {
    this.name = newName(deadlineMs);
  }

  get mayExist(): boolean {
    return !!this.#id || this.#isInDoubt;
  }

  /** The first one creates it. Throws unless the build succeeds. */
  async build(stage: string, transition: Transition, request: BuildRequest = {}): Promise<WorkspaceBuild> {
    const { client, screen = (text: string) => text } = this.deployment;
    this.stage = stage;
    if (Date.now() >= this.deadlineMs) throw this.#late("it has not begun");
    this.deployment.report({ kind: "step", text: `Test: ${stage} (${this.name})` });
    const begun = await this.#begin(transition, request).catch((error: unknown) => {
      throw error instanceof CoderError && error.status === 400 ? this.#refused(error) : error;
    });
    const build = await awaitBuild(this.deployment, begun, this.deadlineMs);
    if (build.job.status === "succeeded") return build;

    const entries = (await client.workspaces.logs(build.id)).filter(isShown);
    const log = tailOf(screen(entries.map(lineOf).join("\n")).split("\n").filter(Boolean));
    if (!isOver(build))
      throw this.#late(
        build.job.status === "pending" ? "no provisioner has taken its build" : "its build has not ended",
        log,
      );
    const cause = build.job.error?.includes("insufficient quota") ? QUOTA : screen(build.job.error ?? "");
    throw this.failed(`its build ${build.job.status === "failed" ? "failed" : "was cancelled"}`, cause + log);
  }

  /** Throws unless each agent connects, and its scripts end well. Gives their names. */
  async started(build: WorkspaceBuild): Promise<string[]> {
    const fault = await awaitAgents(this.deployment, build, this.deadlineMs, Infinity);
    if (!fault) return agentsOf(build).map(({ name }) => name);
    const log = await fault.readLog?.();
    const lines = log
      ? await this.screenLog(log, [...new Set([this.#firstVersionId!, build.template_version_id])])
      : [];
    const detail =
      fault.advice ??
      tailOf(
        lines.map((line) => `  ${line}`),
        "Its log",
      ).trim();
    throw fault.isPending ? this.#late(fault.summary, `\n${detail}`) : this.failed(fault.summary, detail);
  }

  /** Lets its scripts do what they will, for a part of the time that is left. */
  async settled(build: WorkspaceBuild): Promise<void> {
    await awaitAgents(this.deployment, build, Date.now() + (this.deadlineMs - Date.now()) / 3, 1);
  }

  async applied({ id }: WorkspaceBuild): Promise<Applied> {
    const timings = (await this.deployment.client.workspaces.timings(id)).provisioner_timings ?? [];
    const of = (wanted: string) =>
      timings.filter(({ stage, action }) => stage === "apply" && action === wanted).map((it) => it.resource);
    return { created: of("create"), deleted: of("delete") };
  }

  async remove(): Promise<Diagnostic[]> {
    if (!this.mayExist) return [];
    return remove(this.deployment, {
      name: this.name,
      isInDoubt: this.#isInDoubt,
      soundVersionId: this.#firstVersionId,
    });
  }

  failed(what: string, detail: string): DiagnosticError {
    return failure("test-failed", `the test failed at "${this.stage}": ${what}`, detail.trim());
  }

  #late(what: string, detail = ""): DiagnosticError {
    const summary = `the test ran out of time at "${this.stage}": ${what}`;
    return failure(
      "test-timeout",
      summary,
      `Raise ${wordsFor("testTimeout")} to wait longer.${detail}`.trim(),
    );
  }

  #refused({ coderMessage = "", diagnostics }: CoderError): DiagnosticError {
    const said = `${coderMessage}\n${diagnostics[0]?.detail}`;
    const advice = /parameter/i.test(said)
      ? `\nGive the test other values with ${wordsFor("testParameters")}.`
      : "";
    return this.failed("Coder refused it", (this.deployment.screen?.(said) ?? said) + advice);
  }

  async #begin(transition: Transition, request: BuildRequest): Promise<WorkspaceBuild> {
    const { workspaces } = this.deployment.client;
    if (this.#id) return workspaces.begin(this.#id, transition, request);
    this.#firstVersionId = request.versionId;
    const autostopMs = 60_000 * Math.ceil((this.deadlineMs - Date.now() + AUTOSTOP_MS) / 60_000);
    const { id, latest_build } = await workspaces
      .create(this.name, request, autostopMs)
      .catch((error: unknown) => {
        this.#isInDoubt = error instanceof CoderError && error.mayHaveActed;
        throw error;
      });
    this.#id = id;
    return latest_build;
  }
}
