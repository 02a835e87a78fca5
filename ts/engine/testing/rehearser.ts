// Takes one planned workspace through its builds, and deletes it.
import { acceptanceOf } from "../../core/impact.js";
import { type Diagnostic, DiagnosticError, failure, isError } from "../../core/index.js";
import { judge } from "../../core/strictness.js";
import { type FreshTrial, type TestLoss, testLosses, type UpdateTrial } from "../../core/testing.js";
import { wordsFor } from "../../core/words.js";
import type { Deployment } from "../deployment.js";
import { screenError, screenScriptLog } from "../masking.js";
import type { PreparedTest } from "./preparation.js";
import { type Rehearsal, unmade } from "./report.js";
import type { TestSubject } from "./subject.js";
import { TestWorkspace } from "./workspace.js";

const HOW_TO_SHOW_LOG = "`cdktf-coder test` shows it with --show-log.";

type Ending = Pick<Rehearsal, "status" | "note"> & { warnings?: Diagnostic[] };

export function explain(
  { signal, screen = (text: string) => text }: Deployment,
  error: unknown,
): Diagnostic[] {
  return [
    ...(signal.aborted ? failure("interrupted", "the test was interrupted") : screenError(error, screen))
      .diagnostics,
  ];
}

function skipped(code: string, summary: string, note: string, detail = ""): Ending {
  return { status: "skipped", note, warnings: [{ severity: "warning", code, summary, detail }] };
}

export class Rehearser {
  constructor(
    private readonly deployment: Deployment,
    private readonly subject: TestSubject,
    private readonly prepared: PreparedTest,
  ) {}

  async fresh({ values, options, obstacle }: FreshTrial, timeoutMs: number): Promise<Rehearsal> {
    const rehearsal = await this.#rehearse("fresh", timeoutMs, async (workspace) => {
      if (obstacle)
        return skipped(
          "test-incomplete",
          `a test workspace was not made, since it ${obstacle}`,
          `It ${obstacle}.`,
        );
      const request = { versionId: this.subject.versionId, values: Object.entries(values) };
      const agents = await workspace.started(
        await workspace.build("start a fresh workspace", "start", request),
      );
      const note =
        agents.length > 0
          ? `It built, and these agents started: ${agents.join(", ")}.`
          : "It built, and has no agent to wait for.";
      return { status: "passed", note };
    });
    return { ...rehearsal, options };
  }

  async upgrade(trial: UpdateTrial, timeoutMs: number): Promise<Rehearsal> {
    const { name } = this.prepared.earlier.find(({ id }) => id === trial.from)!;
    const origin = trial.from === this.subject.from ? "the active version" : `version ${name}`;
    const rehearsal = await this.#rehearse("upgrade", timeoutMs, (workspace) =>
      this.#upgrade(workspace, trial, origin),
    );
    return { ...rehearsal, from: name, options: trial.options };
  }

  async #rehearse(
    name: Rehearsal["name"],
    timeoutMs: number,
    work: (workspace: TestWorkspace) => Promise<Ending>,
  ): Promise<Rehearsal> {
    const { signal } = this.deployment;
    const started = Date.now();
    const workspace = new TestWorkspace(this.deployment, started + timeoutMs, (log, ids) =>
      this.#screenLog(log, ids),
    );
    const diagnostics: Diagnostic[] = [];
    let ending: Ending;
    try {
      signal.throwIfAborted();
      ending = await work(workspace);
      diagnostics.push(...judge(ending.warnings ?? [], ...(this.subject.strictness ?? [])));
    } catch (error) {
      ending = { status: "failed", note: workspace.stage };
      diagnostics.push(...explain(this.deployment, error));
    }

    if (workspace.mayExist && ending.status === "failed" && this.subject.keepFailed && !signal.aborted) {
      diagnostics.push({
        severity: "warning",
        code: "test-workspace-kept",
        summary: `the test workspace ${workspace.name} is kept until a later test`,
        detail: `Look inside with: coder ssh ${workspace.name}\nDelete it with: coder delete ${workspace.name}`,
      });
    } else {
      diagnostics.push(...(await workspace.remove()));
    }
    return {
      ...unmade(name, diagnostics.some(isError) ? "failed" : ending.status, ending.note, diagnostics),
      workspace: workspace.mayExist ? workspace.name : null,
      durationMs: Date.now() - started,
    };
  }

  async #upgrade(workspace: TestWorkspace, trial: UpdateTrial, origin: string): Promise<Ending> {
    const notRehearsed = (why: string, detail?: string) =>
      skipped(
        "upgrade-untested",
        `the update was not rehearsed, since a workspace on ${origin} ${why}`,
        `A workspace on ${origin} ${why}.`,
        detail,
      );
    if (trial.obstacle) return notRehearsed(trial.obstacle);
    let firstStart, firstStop;
    try {
      const request = { versionId: trial.from, values: Object.entries(trial.values) };
      const started = await workspace.build(`start on ${origin}`, "start", request);
      await workspace.settled(started);
      firstStart = await workspace.applied(started);
      firstStop = await workspace.applied(await workspace.build(`stop on ${origin}`, "stop"));
    } catch (error) {
      // A broken earlier version must not hold back the one that repairs it.
      const [cause] = error instanceof DiagnosticError ? error.diagnostics : [];
      if (cause?.code !== "test-failed") throw error;
      return notRehearsed("does not work", `${cause.summary}\n${cause.detail}`);
    }

    const request = { versionId: this.subject.versionId, values: Object.entries(trial.answers) };
    const updated = await workspace.build(
      trial.from === this.subject.from ? "update" : `update from ${origin}`,
      "start",
      request,
    );
    const builds = { firstStart, firstStop, update: await workspace.applied(updated) };
    const isNew = ({ ids }: TestLoss) => !ids.some((id) => trial.already.includes(id));
    this.#requireAccepted(workspace, testLosses(builds).filter(isNew), origin);
    await workspace.started(updated);
    const secondStop = await workspace.applied(await workspace.build("stop after the update", "stop"));
    const losses = testLosses({ ...builds, secondStop });
    this.#requireAccepted(workspace, losses.filter(isNew), origin);

    const answered = Object.keys(trial.answers).join(", ");
    let lost =
      losses.length > 0
        ? "only what an update to the active version loses too"
        : "nothing that outlives a stop";
    if (losses.some(isNew)) lost = "only what was accepted";
    return {
      status: "passed",
      note: `It updated${answered && ` with an answer to ${answered},`} and started, and lost ${lost}.`,
    };
  }

  #requireAccepted(workspace: TestWorkspace, losses: TestLoss[], origin: string): void {
    const { template, accept = [] } = this.subject;
    const { screen = (text: string) => text } = this.deployment;
    // An acceptance is for the change from the active version, which comes first.
    const sides = { base: this.prepared.earlier[0]!.snapshot, after: this.prepared.tested.snapshot };
    const open = losses
      .map((loss) => ({
        ...loss,
        ways: loss.ids.map((id) => acceptanceOf({ id, ...sides }, accept, template.name)),
      }))
      .filter(({ ways }) => !ways.some(({ isAccepted }) => isAccepted));
    if (open.length === 0) return;
    const deeds = open.map((it) => (it.isDestroyed ? `destroyed ${it.address}` : `made ${it.address} anew`));
    const advice = new Set(open.map(({ ways }) => wordsFor("howToAccept", ways[0]!.accept)));
    const cause = `It outlives a stop on ${origin}, so developers would lose what is on it. \`cdktf-coder diff\` shows the way out.`;
    throw workspace.failed(screen(`it ${deeds.join(", ")}`), screen([cause, ...advice].join("\n")));
  }

  #screenLog(log: string, versionIds: string[]): Promise<string[]> {
    const { versionId, origin, showLog } = this.subject;
    const versions = versionIds.map((id) => (id === versionId ? { ...origin, id } : { id }));
    return screenScriptLog(this.deployment, log, versions, showLog ? undefined : HOW_TO_SHOW_LOG);
  }
}
