// A served preview's dealings with Coder, which may be down for a while.
import { type Diagnostic, DiagnosticError, failure } from "../../core/index.js";
import { requireAnswer } from "../../engine/deployment.js";
import type { CoderStatus } from "../../preview/session.js";
import { problemsOf } from "../../preview/source.js";
import { type LoginOptions, withDeployment } from "../flags/login.js";

const PROBE_PAUSE_MS = 3000;
const PROBE_TIMEOUT_MS = 5000;
/** How old an answer about workspaces may get. Reading them all again is many requests. */
const REFRESH_MS = 20_000;

/** A request to Coder takes Ctrl-C for itself. */
export function unlessInterrupted(error: unknown): readonly Diagnostic[] {
  const problems = problemsOf(error);
  if (problems.some(({ code }) => code === "interrupted")) process.exit(130);
  return problems;
}

/** Says whether Coder answers, and when what was read from it is due to be read again. */
export class CoderWatch {
  #problem?: Diagnostic;
  #probedAtMs = -Infinity;
  #readAt?: string;
  #dueAtMs = Infinity;
  #round = 0;

  constructor(private readonly options: LoginOptions) {}

  /** `round` rises whenever Coder is to be read again. */
  async look(): Promise<{ round: number; problem?: Diagnostic }> {
    if (Date.now() - this.#probedAtMs >= PROBE_PAUSE_MS) {
      this.#problem = await this.#probe();
      this.#probedAtMs = Date.now();
    }
    if (!this.#problem && Date.now() >= this.#dueAtMs) {
      this.#round++;
      this.#dueAtMs = Infinity;
    }
    return { round: this.#round, problem: this.#problem };
  }

  /** Call it once a session has been made. */
  status(): CoderStatus {
    if (!this.#problem) {
      this.#readAt = new Date().toISOString();
      this.#dueAtMs = Date.now() + REFRESH_MS;
    }
    return { readAt: this.#readAt, problem: this.#problem };
  }

  async #probe(): Promise<Diagnostic | undefined> {
    const deadline = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    try {
      await withDeployment(this.options, (deployment) => requireAnswer(deployment, deadline));
      return undefined;
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      const silence = failure("coder-no-reply", "Coder does not answer");
      return (deadline.aborted ? silence.diagnostics : unlessInterrupted(error))[0];
    }
  }
}
