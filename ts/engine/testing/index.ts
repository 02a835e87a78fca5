// Proves a version with real workspaces: a fresh one, and one that updates to it.
import pLimit from "p-limit";
import type { Template } from "../../client/index.js";
import { testLosses, testValues, type TestValues } from "../../core/impact.js";
import { type Diagnostic, DiagnosticError, failure, isError, throwOnErrors } from "../../core/index.js";
import { judge, type Strictness } from "../../core/strictness.js";
import { wordsFor } from "../../core/words.js";
import type { Deployment } from "../deployment.js";
import { screenError } from "../masking.js";
import { ruleOf } from "../workspaces/listing.js";
import type { TestOptions } from "./options.js";
import { sweep } from "./removal.js";
import { TestWorkspace } from "./workspace.js";

const TIMEOUT_MS = 15 * 60_000;
/** Each test has a machine running, however many templates a run has. */
const inTurn = pLimit(4);

export type { TestOptions };

export interface TestSubject extends TestOptions {
  template: Template;
  versionId: string;
  /** The version to update from. */
  from?: string;
  accept?: readonly string[];
  strictness?: Strictness[];
}

export interface Rehearsal {
  name: "fresh" | "upgrade";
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
    const test = new Test(deployment, subject);
    const fresh = await test.rehearse("fresh", (workspace) => test.fresh(workspace));
    const why =
      (subject.upgrade === false && "It is switched off.") ||
      (!subject.from && "There is no other active version to update from.") ||
      (fresh.status === "failed" && "The fresh workspace failed first.");
    const upgrade = await test.rehearse("upgrade", (workspace) =>
      why ? Promise.resolve({ status: "skipped", note: why }) : test.upgrade(workspace),
    );
    const rehearsals = [fresh, upgrade];
    return {
      versionId: subject.versionId,
      passed: rehearsals.every(({ status }) => status !== "failed"),
      rehearsals,
    };
  });
}

class Test {
  #deadlineMs = 0;
  #values: TestValues = { fresh: [], earlier: [], update: [], diagnostics: [] };

  constructor(
    private readonly deployment: Deployment,
    private readonly subject: TestSubject,
  ) {}

  async rehearse(
    name: Rehearsal["name"],
    work: (workspace: TestWorkspace) => Promise<Ending>,
  ): Promise<Rehearsal> {
    const started = Date.now();
    const diagnostics: Diagnostic[] = [];
    const judged = (found: Diagnostic[] = []) => judge(found, ...(this.subject.strictness ?? []));
    let workspace: TestWorkspace | undefined;
    let ending: Ending;
    try {
      if (name === "fresh") diagnostics.push(...judged(await this.#prepare()));
      throwOnErrors(diagnostics);
      ending = await work(
        (workspace = new TestWorkspace(this.deployment, this.#deadlineMs, (log) =>
          Promise.resolve((this.deployment.screen?.(log) ?? log).split("\n")),
        )),
      );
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

  async fresh(workspace: TestWorkspace): Promise<Ending> {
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

  async upgrade(workspace: TestWorkspace): Promise<Ending> {
    const { versionId, from, accept = [] } = this.subject;
    let firstStop;
    try {
      await workspace.settled(
        await workspace.build("start on the active version", "start", {
          versionId: from,
          values: this.#values.earlier,
        }),
      );
      firstStop = await workspace.applied(await workspace.build("stop on the active version", "stop"));
    } catch (error) {
      // A broken active version must not hold back the one that repairs it.
      const [cause] = error instanceof DiagnosticError ? error.diagnostics : [];
      if (cause?.code !== "test-failed") throw error;
      const summary = "the update was not rehearsed, since a workspace on the active version does not work";
      const warning: Diagnostic = {
        severity: "warning",
        code: "upgrade-untested",
        summary,
        detail: `${cause.summary}\n${cause.detail}`,
      };
      return {
        status: "skipped",
        note: "A workspace on the active version does not work.",
        warnings: [warning],
      };
    }

    const updated = await workspace.build("update", "start", { versionId, values: this.#values.update });
    const builds = { firstStop, update: await workspace.applied(updated), accept: [...accept] };
    const requireAll = (lost: string[]) => {
      if (lost.length === 0) return;
      const id = `resource-destroyed:${lost[0]!.replace(/\[(\d+|"(\\.|[^"])*")\]/g, "")}`;
      const detail = `It outlives a stop on the active version, so developers would lose what is on it. \`cdktf-coder diff\` shows the way out. ${wordsFor("howToAccept", id)}`;
      const names = lost.join(", ");
      throw workspace.failed(`it destroyed ${this.deployment.screen?.(names) ?? names}`, detail);
    };
    requireAll(testLosses(builds));
    await workspace.started(updated);
    const secondStop = await workspace.applied(await workspace.build("stop after the update", "stop"));
    requireAll(testLosses({ ...builds, secondStop }));
    return { status: "passed", note: "It updated and started, and lost nothing that outlives a stop." };
  }

  /** All that can be known before there is a workspace. */
  async #prepare(): Promise<Diagnostic[]> {
    const {
      template,
      versionId,
      from,
      upgrade = true,
      preset,
      parameters = {},
      timeoutMs = TIMEOUT_MS,
    } = this.subject;
    const { workspaces } = this.deployment.client;
    const swept = await sweep(this.deployment);
    if (template.deprecated)
      throw failure(
        "test-impossible",
        "the template is deprecated, so Coder makes no workspace of it",
        "End the deprecation, or publish without a test.",
      );

    const [rules, earlierRules, presets, accounts] = await Promise.all([
      workspaces.parameters(versionId),
      from && upgrade ? workspaces.parameters(from) : undefined,
      preset ? workspaces.presets(versionId) : [],
      workspaces.externalAuth(versionId),
    ]);
    // Coder would build with an empty token, which proves nothing.
    const unlinked = accounts.find(({ authenticated, optional }) => !authenticated && !optional);
    if (unlinked) {
      const summary = `the version needs the external account "${unlinked.id}", which the token's user has not linked`;
      throw failure(
        "test-impossible",
        summary,
        `Sign in to Coder as that user, and open ${unlinked.authenticate_url}`,
      );
    }

    this.#values = testValues({
      rules: rules.map(ruleOf),
      earlierRules: earlierRules?.map(ruleOf),
      presets: presets.map((it) => [
        it.Name,
        it.Parameters?.map(({ Name, Value }): [string, string] => [Name, Value]) ?? [],
      ]),
      preset: preset || undefined,
      given: Object.entries(parameters),
      isClassic: template.use_classic_parameter_flow ?? true,
    });
    this.#deadlineMs = Date.now() + timeoutMs;
    return [...swept, ...this.#values.diagnostics];
  }

  #explain(error: unknown): readonly Diagnostic[] {
    const { signal, screen = (text: string) => text } = this.deployment;
    return (signal.aborted ? failure("interrupted", "the test was interrupted") : screenError(error, screen))
      .diagnostics;
  }
}
