// Proves a version with real workspaces: fresh ones, and ones that update to it.
import { type Diagnostic, isError } from "../../core/index.js";
import { judge } from "../../core/strictness.js";
import type { FreshTrial, TestCase } from "../../core/testing.js";
import type { Deployment } from "../deployment.js";
import { blame, describeOptions, failingWith, isTheVersions } from "./blame.js";
import type { TestOptions } from "./options.js";
import { prepare, type PreparedTest } from "./preparation.js";
import { explain, Rehearser } from "./rehearser.js";
import { type Rehearsal, type TestReport, unmade } from "./report.js";
import type { TestSubject } from "./subject.js";

const TIMEOUT_MS = 15 * 60_000;
/** A version that is broken for everyone need not fail once for each option. */
const MOST_FAILURES = 3;

export type { Rehearsal, TestOptions, TestReport };

const hasFailed = ({ status }: Rehearsal) => status === "failed";

/** Problems are in the report. No workspace is left, unless one of them says so. */
export async function testVersion(deployment: Deployment, subject: TestSubject): Promise<TestReport> {
  const rehearsals = await prepare(deployment, subject).then(
    (prepared) => new Test(deployment, subject, prepared).run(),
    (error: unknown) => unprepared(subject, explain(deployment, error)),
  );
  return { versionId: subject.versionId, passed: !rehearsals.some(hasFailed), rehearsals };
}

function unprepared(subject: TestSubject, diagnostics: Diagnostic[]): Rehearsal[] {
  return [unmade("fresh", "failed", "prepare", diagnostics), noUpgrade(subject)];
}

function noUpgrade({ upgrade, from }: TestSubject): Rehearsal {
  if (upgrade === false) return unmade("upgrade", "skipped", "It is switched off.");
  const why = from ? "The fresh workspace failed first." : "There is no other active version to update from.";
  return unmade("upgrade", "skipped", why);
}

class Test {
  readonly #rehearser: Rehearser;
  readonly #timeoutMs: number;
  #failures = 0;

  constructor(
    private readonly deployment: Deployment,
    private readonly subject: TestSubject,
    private readonly prepared: PreparedTest,
  ) {
    this.#rehearser = new Rehearser(deployment, subject, prepared);
    this.#timeoutMs = subject.timeoutMs ?? TIMEOUT_MS;
  }

  async run(): Promise<Rehearsal[]> {
    const { cases } = this.prepared;
    const namesPresets = cases.length > 1 || this.subject.cover === "presets";
    const ofCase = async (each: TestCase) => {
      const preset = namesPresets ? each.preset : null;
      const rehearsals = await this.#runCase(each);
      return rehearsals.map((it) =>
        failingWith({ ...it, preset }, preset === null ? "" : `the preset "${preset}"`),
      );
    };
    return (await Promise.all(cases.map(ofCase))).flat();
  }

  async #runCase({ fresh: trials, updates, diagnostics }: TestCase): Promise<Rehearsal[]> {
    const judged = judge(diagnostics, ...(this.subject.strictness ?? []));
    if (judged.some(isError)) return unprepared(this.subject, judged);

    const fresh = await Promise.all(
      trials.map((trial) => this.#inTurn("fresh", () => this.#rehearser.fresh(trial, this.#timeoutMs))),
    );
    fresh[0]!.diagnostics.unshift(...judged);
    if (fresh.some(hasFailed) || updates.length === 0)
      return [...(await this.#blamed(trials, fresh)), noUpgrade(this.subject)];

    const leftMs = this.#timeoutMs - Math.max(...fresh.map(({ durationMs }) => durationMs));
    const upgrades = await Promise.all(
      updates.map((trial) => this.#inTurn("upgrade", () => this.#rehearser.upgrade(trial, leftMs))),
    );
    return [...fresh, ...upgrades.map((it) => failingWith(it, describeOptions(it.options)))];
  }

  #inTurn(name: Rehearsal["name"], rehearse: () => Promise<Rehearsal>): Promise<Rehearsal> {
    return this.prepared.inRoom(async () => {
      if (this.#failures >= (this.deployment.signal.aborted ? 1 : MOST_FAILURES))
        return unmade(name, "skipped", "Other workspaces failed first.");
      const rehearsal = await rehearse();
      this.#failures += Number(hasFailed(rehearsal));
      return rehearsal;
    });
  }

  /** Only the first failure gets further workspaces, since each takes as long as a test. */
  async #blamed(trials: FreshTrial[], rehearsals: Rehearsal[]): Promise<Rehearsal[]> {
    const passed = trials.filter((_, at) => rehearsals[at]!.status === "passed");
    const first = rehearsals.find(({ diagnostics }) => diagnostics.some(isTheVersions));
    const prober = new Rehearser(this.deployment, { ...this.subject, keepFailed: false }, this.prepared);
    const probe = async (trial: FreshTrial) => {
      const result = await this.prepared.inRoom(() => {
        this.deployment.report({
          kind: "step",
          text: `Test: to find the fault, try ${describeOptions(trial.options)}`,
        });
        return prober.fresh(trial, this.#timeoutMs);
      });
      first?.diagnostics.push(...result.diagnostics.filter(({ code }) => code === "test-workspace-left"));
      return result;
    };
    const named = async (rehearsal: Rehearsal, at: number) => {
      if (!hasFailed(rehearsal) || rehearsal.options.length === 0) return rehearsal;
      return failingWith(
        rehearsal,
        await blame(this.prepared, trials[at]!, passed, rehearsal === first ? probe : undefined),
      );
    };
    return Promise.all(rehearsals.map(named));
  }
}
