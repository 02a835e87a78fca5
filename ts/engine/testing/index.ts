// Proves a version with real workspaces: a fresh one, and one that updates to it.
import pLimit from "p-limit";
import { acceptanceOf, testLosses, type TestValues } from "../../core/impact.js";
import { type Diagnostic, DiagnosticError, failure, isError, throwOnErrors } from "../../core/index.js";
import { judge } from "../../core/strictness.js";
import { wordsFor } from "../../core/words.js";
import type { Deployment } from "../deployment.js";
import { Updates } from "../gate/updates.js";
import { screenError, screenScriptLog } from "../masking.js";
import { Observation } from "../observation.js";
import type { TestOptions } from "./options.js";
import { prepare } from "./preparation.js";
import type { TestSubject } from "./subject.js";
import { TestWorkspace } from "./workspace.js";

const TIMEOUT_MS = 15 * 60_000;
const HOW_TO_SHOW_LOG = "`cdktf-coder test` shows it with --show-log.";
/** Each test has a machine running, however many templates a run has. */
const inTurn = pLimit(4);

export type { TestOptions };

export interface Rehearsal {
  name: "fresh" | "upgrade";
  /** Null unless the test has several. */
  preset: string | null;
  status: "passed" | "failed" | "skipped";
  /** Null if none was made. */
  workspace: string | null;
  /** What it showed, why it was skipped, or the stage at which it failed. */
  note: string;
  durationMs: number;
  diagnostics: Diagnostic[];
}

export interface TestReport {
  versionId: string;
  passed: boolean;
  rehearsals: Rehearsal[];
}

type Ending = Pick<Rehearsal, "status" | "note"> & { warnings?: Diagnostic[] };

/** Problems are in the report. No workspace is left, unless one of them says so. */
export function testVersion(deployment: Deployment, subject: TestSubject): Promise<TestReport> {
  return inTurn(async () => {
    const presets = [...new Set([subject.preset ?? []].flat())].filter(Boolean);
    const updates = new Updates(deployment, new Observation(deployment, subject.template.id));
    const rehearsals: Rehearsal[] = [];
    for (const preset of presets.length > 0 ? presets : [undefined]) {
      const own = await new Test(deployment, { ...subject, preset }, updates).run();
      rehearsals.push(...own.map((it) => ({ ...it, preset: presets.length > 1 ? preset! : null })));
      if (deployment.signal.aborted) break;
    }
    const passed = rehearsals.every(({ status }) => status !== "failed");
    return { versionId: subject.versionId, passed, rehearsals };
  });
}

function notRehearsed(why: string, detail: string): Ending {
  const summary = `the update was not rehearsed, since a workspace on the active version ${why}`;
  return {
    status: "skipped",
    note: `A workspace on the active version ${why}.`,
    warnings: [{ severity: "warning", code: "upgrade-untested", summary, detail }],
  };
}

/** Both rehearsals, for one preset or none. */
class Test {
  #deadlineMs = 0;
  #values: TestValues = { fresh: [], earlier: [], update: [], obstacle: null, diagnostics: [] };

  constructor(
    private readonly deployment: Deployment,
    private readonly subject: TestSubject & { preset?: string },
    private readonly updates: Updates,
  ) {}

  async run(): Promise<Omit<Rehearsal, "preset">[]> {
    const fresh = await this.#rehearse("fresh", (workspace) => this.#fresh(workspace));
    const why =
      (this.subject.upgrade === false && "It is switched off.") ||
      (!this.subject.from && "There is no other active version to update from.") ||
      (fresh.status === "failed" && "The fresh workspace failed first.");
    const upgrade = await this.#rehearse("upgrade", (workspace) =>
      why ? Promise.resolve({ status: "skipped", note: why }) : this.#upgrade(workspace),
    );
    return [fresh, upgrade];
  }

  async #rehearse(
    name: Rehearsal["name"],
    work: (workspace: TestWorkspace) => Promise<Ending>,
  ): Promise<Omit<Rehearsal, "preset">> {
    const started = Date.now();
    const diagnostics: Diagnostic[] = [];
    const judged = (found: Diagnostic[] = []) => judge(found, ...(this.subject.strictness ?? []));
    let workspace: TestWorkspace | undefined;
    let ending: Ending;
    try {
      if (name === "fresh") diagnostics.push(...judged(await this.#prepare()));
      throwOnErrors(diagnostics);
      workspace = new TestWorkspace(this.deployment, this.#deadlineMs, (log, ids) =>
        this.#screenLog(log, ids),
      );
      ending = await work(workspace);
      diagnostics.push(...judged(ending.warnings));
    } catch (error) {
      ending = { status: "failed", note: workspace?.stage ?? "prepare" };
      diagnostics.push(...this.#explain(error).filter((it) => !diagnostics.includes(it)));
    }

    if (
      workspace?.mayExist &&
      ending.status === "failed" &&
      this.subject.keepFailed &&
      !this.deployment.signal.aborted
    ) {
      const detail = `Look inside with: coder ssh ${workspace.name}\nDelete it with: coder delete ${workspace.name}`;
      diagnostics.push({
        severity: "warning",
        code: "test-workspace-kept",
        summary: `the test workspace ${workspace.name} is kept until a later test`,
        detail,
      });
    } else if (workspace) {
      diagnostics.push(...(await workspace.remove()));
    }
    const status = diagnostics.some(isError) ? "failed" : ending.status;
    return {
      name,
      status,
      workspace: workspace?.mayExist ? workspace.name : null,
      note: ending.note,
      durationMs: Date.now() - started,
      diagnostics,
    };
  }

  async #fresh(workspace: TestWorkspace): Promise<Ending> {
    const request = { versionId: this.subject.versionId, values: this.#values.fresh };
    const agents = await workspace.started(
      await workspace.build("start a fresh workspace", "start", request),
    );
    return {
      status: "passed",
      note:
        agents.length > 0
          ? `It built, and these agents started: ${agents.join(", ")}.`
          : "It built, and has no agent to wait for.",
    };
  }

  async #upgrade(workspace: TestWorkspace): Promise<Ending> {
    const { versionId, from } = this.subject;
    const { earlier, update, obstacle } = this.#values;
    if (obstacle) return notRehearsed(obstacle, "");
    let firstStart, firstStop;
    try {
      const request = { versionId: from, values: earlier };
      const started = await workspace.build("start on the active version", "start", request);
      await workspace.settled(started);
      firstStart = await workspace.applied(started);
      firstStop = await workspace.applied(await workspace.build("stop on the active version", "stop"));
    } catch (error) {
      // A broken active version must not hold back the one that repairs it.
      const [cause] = error instanceof DiagnosticError ? error.diagnostics : [];
      if (cause?.code !== "test-failed") throw error;
      return notRehearsed("does not work", `${cause.summary}\n${cause.detail}`);
    }

    const updated = await workspace.build("update", "start", { versionId, values: update });
    const builds = { firstStart, firstStop, update: await workspace.applied(updated) };
    await this.#requireAccepted(workspace, testLosses(builds));
    await workspace.started(updated);
    const secondStop = await workspace.applied(await workspace.build("stop after the update", "stop"));
    const losses = testLosses({ ...builds, secondStop });
    await this.#requireAccepted(workspace, losses);
    const lost = losses.length > 0 ? "only what was accepted" : "nothing that outlives a stop";
    return { status: "passed", note: `It updated and started, and lost ${lost}.` };
  }

  async #requireAccepted(workspace: TestWorkspace, losses: ReturnType<typeof testLosses>): Promise<void> {
    if (losses.length === 0) return;
    const { template, versionId, from, accept = [] } = this.subject;
    const { screen = (text: string) => text } = this.deployment;
    const [base, after] = await Promise.all([this.updates.snapshot(from!), this.updates.snapshot(versionId)]);
    const open = losses
      .map((loss) => ({
        ...loss,
        ways: loss.ids.map((id) => acceptanceOf({ id, base, after }, accept, template.name)),
      }))
      .filter(({ ways }) => !ways.some(({ isAccepted }) => isAccepted));
    if (open.length === 0) return;
    const deeds = open.map((it) => (it.isDestroyed ? `destroyed ${it.address}` : `made ${it.address} anew`));
    const advice = new Set(open.map(({ ways }) => wordsFor("howToAccept", ways[0]!.accept)));
    const cause =
      "It outlives a stop on the active version, so developers would lose what is on it. `cdktf-coder diff` shows the way out.";
    throw workspace.failed(screen(`it ${deeds.join(", ")}`), screen([cause, ...advice].join("\n")));
  }

  async #prepare(): Promise<Diagnostic[]> {
    this.#values = await prepare(this.deployment, this.subject, this.updates);
    this.#deadlineMs = Date.now() + (this.subject.timeoutMs ?? TIMEOUT_MS);
    return this.#values.diagnostics;
  }

  #screenLog(log: string, versionIds: string[]): Promise<string[]> {
    const { versionId, origin, showLog } = this.subject;
    const versions = versionIds.map((id) => (id === versionId ? { ...origin, id } : { id }));
    return screenScriptLog(this.deployment, log, versions, showLog ? undefined : HOW_TO_SHOW_LOG);
  }

  #explain(error: unknown): readonly Diagnostic[] {
    const { signal, screen = (text: string) => text } = this.deployment;
    return (signal.aborted ? failure("interrupted", "the test was interrupted") : screenError(error, screen))
      .diagnostics;
  }
}
