// A served preview's dealings with Coder, which may be down or hang for a while.
import { setTimeout as sleep } from "node:timers/promises";
import { type Diagnostic, failure } from "../../core/index.js";
import { type Deployment, requireAnswer } from "../../engine/deployment.js";
import type { CoderStatus } from "../../preview/session.js";
import { problemsOf } from "../../preview/source.js";
import { type LoginOptions, withDeployment } from "../flags/login.js";

const PROBE_PAUSE_MS = 3000;
const PROBE_PATIENCE_MS = 5000;
/** Nobody knows yet how long the first reading takes, and it leaves no old answer on show. */
const FIRST_PATIENCE_MS = 3_600_000;
const LEAST_PATIENCE_MS = 10_000;
/** Reading all the workspaces again is many requests. */
const LEAST_REFRESH_MS = 20_000;
/** The patience, and the pause before the next reading, are at least so many times a reading's length. */
const MARGIN = 5;

type Work<T> = (deployment: Deployment) => Promise<T>;

/** Says whether Coder answers, and when what was read from it is due to be read again. */
export class CoderWatch {
  #problem?: Diagnostic;
  #probedAtMs = -Infinity;
  #readAt?: string;
  #dueAtMs = Infinity;
  #patienceMs = FIRST_PATIENCE_MS;
  #usualPatienceMs = LEAST_PATIENCE_MS;
  #round = 0;

  constructor(private readonly options: LoginOptions) {}

  get status(): CoderStatus {
    return { readAt: this.#readAt, problem: this.#problem };
  }

  /**
   * What it gives changes whenever Coder is to be read again.
   *
   * @param peek A short read for every few seconds. It gives what to do if Coder proves to be up.
   */
  async look(peek?: () => Promise<() => void>): Promise<unknown> {
    if (Date.now() - this.#probedAtMs >= PROBE_PAUSE_MS) {
      this.#problem = undefined;
      (await this.#attempt(async () => peek?.(), PROBE_PATIENCE_MS))?.();
      this.#probedAtMs = Date.now();
    }
    if (!this.#problem && Date.now() >= this.#dueAtMs) {
      this.#round++;
      this.#dueAtMs = Infinity;
    }
    return [this.#round, this.#problem];
  }

  /** Undefined if Coder is down, goes down meanwhile, or hangs. */
  async read<T>(work: Work<T>): Promise<T | undefined> {
    if (this.#problem) return undefined;
    const began = new Date();
    const result = await this.#attempt(work, this.#patienceMs);
    const spareMs = MARGIN * (Date.now() - began.getTime());
    if (this.#problem) {
      // A reading that ran out of time may only have grown, so the next one gets more.
      this.#patienceMs = Math.max(this.#patienceMs, Math.min(spareMs, FIRST_PATIENCE_MS));
      return undefined;
    }
    // Coder's rate limits make one reading much longer than the next, so the longest counts.
    this.#patienceMs = this.#usualPatienceMs = Math.max(this.#usualPatienceMs, spareMs);
    this.#readAt = began.toISOString();
    this.#dueAtMs = Date.now() + Math.max(LEAST_REFRESH_MS, spareMs);
    return result;
  }

  /** An operation may turn an outage into an error for each template, so Coder is asked once more after it. */
  async #attempt<T>(work: Work<T>, patienceMs: number): Promise<T | undefined> {
    const within = <R>(limitMs: number, job: Work<R>) =>
      withDeployment(this.options, (deployment) =>
        Promise.race([job(deployment), silence(deployment, limitMs)]),
      );
    try {
      const result = await within(patienceMs, work);
      await within(PROBE_PATIENCE_MS, requireAnswer);
      return result;
    } catch (error) {
      [this.#problem] = problemsOf(error);
      this.#probedAtMs = this.#dueAtMs = Date.now();
      return undefined;
    }
  }
}

async function silence({ signal }: Deployment, limitMs: number): Promise<never> {
  await sleep(limitMs, undefined, { signal });
  throw failure("coder-no-reply", `Coder has not answered within ${Math.round(limitMs / 1000)} seconds`);
}
