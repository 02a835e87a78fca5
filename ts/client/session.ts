import { setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "./connection.js";
import { type CoderError, interrupted } from "./error.js";
import { explainReply, explainSilence, type Attempt } from "./explain.js";
import { Pacer } from "./pacer.js";
import { Wire, type Method, type Reply } from "./wire.js";

const DEFAULT_TIMEOUT_MS = 60_000;
/** The pause before each further try after a passing fault. */
const BACK_OFF_MS = [200, 600, 1500, 3000];
/** Coder asks for a minute each time, and other runs of the same user compete for the same allowance. */
const MAX_RATE_LIMITED_TRIES = 10;
const MAX_RETRY_AFTER_MS = 300_000;

export interface SessionOptions {
  /** Told why the client is about to wait. */
  onWait?: (message: string) => void;
  /**
   * How long Coder may stay silent during one request.
   * @default 60000
   */
  timeoutMs?: number;
}

export interface Call<T> {
  /** Completes "Cannot …". */
  action: string;
  method: Method;
  path: string;
  /** Bytes make the call an upload, which is paced, and safe to repeat. */
  body?: object;
  /** It changes nothing, whatever its method. */
  isQuery?: boolean;
  /** The result, or undefined if the reply is not what Coder sends on success. */
  read: (reply: Reply) => T | undefined;
}

/** What the views of one client share: connections, pacing, the retry rules and facts already fetched. */
export class Session {
  readonly #connection: Connection;
  readonly #wire: Wire;
  /** Absent for an owner who bypasses the rate limit, whose replies never count down. */
  readonly #pacer?: Pacer;
  readonly #onWait: (message: string) => void;
  readonly #remembered = new Map<string, Promise<unknown>>();

  constructor(connection: Connection, { onWait = () => {}, timeoutMs = DEFAULT_TIMEOUT_MS }: SessionOptions) {
    this.#connection = connection;
    this.#wire = new Wire(connection, timeoutMs);
    if (!/^(1|t|true)$/i.test(connection.headers?.["x-coder-bypass-ratelimit"] ?? ""))
      this.#pacer = new Pacer(onWait);
    this.#onWait = onWait;
  }

  get url(): string {
    return this.#connection.url;
  }

  /** Sends a request, and again if that is safe: a write only when it is known to have done nothing. */
  async call<T>({ action, method, path, body, read, isQuery }: Call<T>, signal?: AbortSignal): Promise<T> {
    const uploads = body instanceof Uint8Array;
    const writes = method !== "GET" && !uploads && !isQuery;
    const attempt: Attempt = { connection: this.#connection, action, method, path, writes };
    // A write that has left is seen through, so that its outcome is known.
    const send = () => this.#wire.send(method, path, body, writes ? undefined : signal);

    for (let faults = 0, refusals = 0; ;) {
      if (signal?.aborted) throw interrupted();
      let reply: Reply | undefined;
      let failure: CoderError;
      try {
        reply = await (uploads && this.#pacer ? this.#pacer.run(send, signal) : send());
        const result = read(reply);
        if (result !== undefined) return result;
        failure = explainReply(attempt, reply);
      } catch (cause) {
        if (signal?.aborted && !writes) throw interrupted();
        failure = explainSilence(attempt, cause);
      }

      const limited = reply?.status === 429;
      const backOffMs = limited ? rateLimitBackOffMs(refusals++) : BACK_OFF_MS[faults++];
      if (!failure.mayPass || backOffMs === undefined) throw failure;
      const delayMs = retryAfterMs(reply) ?? backOffMs;
      if (delayMs > MAX_RETRY_AFTER_MS) throw failure;
      const reason = limited ? "Coder's rate limit was reached" : describeFault(reply);
      this.#onWait(`Waiting ${Math.ceil(delayMs / 100) / 10} s to ${action}: ${reason}`);
      // An interrupt ends the wait early, and is reported at the top of the loop.
      await sleep(delayMs, undefined, { signal }).catch(() => {});
    }
  }

  /** Loads a fact once. A failure or a null is not kept, since the object may be created later in the run. */
  remember<T>(key: string, load: () => Promise<T>): Promise<T> {
    const known = this.#remembered.get(key) as Promise<T> | undefined;
    if (known) return known;
    const loading = load();
    const forget = () => this.#remembered.delete(key);
    this.#remembered.set(key, loading);
    loading.then((value) => value === null && forget(), forget);
    return loading;
  }

  forget(key: string): void {
    this.#remembered.delete(key);
  }

  close(): Promise<void> {
    return this.#wire.close();
  }
}

function rateLimitBackOffMs(refusals: number): number | undefined {
  return refusals + 1 < MAX_RATE_LIMITED_TRIES ? Math.min(1000 * 2 ** refusals, 60_000) : undefined;
}

function retryAfterMs(reply: Reply | undefined): number | undefined {
  const text = String(reply?.headers["retry-after"]);
  const delayMs = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return delayMs >= 0 ? delayMs : undefined;
}

function describeFault(reply: Reply | undefined): string {
  return reply ? `the last try got status ${reply.status}` : "the last try got no reply";
}
