import type { Answer } from "./route.js";

/** Which requests to disturb, and how. */
export interface FaultRule {
  /**
   * - `500`: Coder's internal error, with nothing done
   * - `429`: Coder's rate limit, with nothing done
   * - `reset`: the connection breaks, with nothing done
   * - `lost-reply`: Coder acts, then the connection breaks
   * - `proxy-page`: an HTML page, with nothing done
   * - `reply`: the given status, headers and body, with nothing done
   * - `hold`: Coder acts only after `release()`
   * - `hold-reply`: Coder acts, and answers after `release()`
   */
  kind: "500" | "429" | "reset" | "lost-reply" | "proxy-page" | "reply" | "hold" | "hold-reply";
  /** @default - any */
  method?: string;
  /**
   * A part of the path, or a pattern for it. The path starts with `/api/v2` and has no query.
   * @default - any
   */
  path?: string | RegExp;
  /**
   * Which of the matching requests from now on is the first to be disturbed.
   * @default 1
   */
  nth?: number;
  /** @default 1 */
  times?: number;
  /**
   * For `proxy-page` and `reply`.
   * @default 502
   */
  status?: number;
  /** For `reply`, and for a `429`, whose `retry-after` is otherwise 0 where Coder's is 60. */
  headers?: Record<string, string>;
  /** For `reply`. A string is sent as it is, and anything else as JSON. */
  body?: unknown;
}

const PAGE = "<!doctype html><html><head><title>Gateway</title></head><body>Please sign in.</body></html>";

/** A rule in force. */
export class Fault {
  /** How many requests it has disturbed. */
  hits = 0;
  /** Resolves when it first disturbs one. For `hold-reply`, Coder has acted by then. */
  readonly reached: Promise<void>;
  readonly #released: Promise<void>;
  #onReached = () => {};
  #onReleased = () => {};
  #seen = 0;
  #over = false;

  constructor(readonly rule: FaultRule) {
    this.reached = new Promise((resolve) => (this.#onReached = resolve));
    this.#released = new Promise((resolve) => (this.#onReleased = resolve));
  }

  /** Lets held requests go on, and disturbs no more. */
  release(): void {
    this.#over = true;
    this.#onReleased();
  }

  /** Counts the request if it matches, and says whether its turn has come. */
  claims(method: string, path: string): boolean {
    const { method: wanted = method, path: part = "", nth = 1, times = 1 } = this.rule;
    const matches = wanted === method && (typeof part === "string" ? path.includes(part) : part.test(path));
    return matches && !this.#over && ++this.#seen >= nth && this.#seen < nth + times;
  }

  /** Serves a request in the disturbed way. Undefined means that the connection breaks. */
  async disturb(act: () => Promise<Answer>): Promise<Answer | undefined> {
    const { kind, status = 502, headers, body } = this.rule;
    this.hits++;
    const answer = kind === "lost-reply" || kind === "hold-reply" ? await act() : undefined;
    this.#onReached();
    switch (kind) {
      case "500":
        return {
          status: 500,
          body: { message: "An internal server error occurred.", detail: "injected fault" },
        };
      case "429": {
        const message = "You've been rate limited for sending more than 512 requests in 1m0s.";
        return { status: 429, headers: { "retry-after": "0", ...headers }, body: { message } };
      }
      case "proxy-page":
        return { status, headers: { "content-type": "text/html" }, body: Buffer.from(PAGE) };
      case "reply":
        return { status, headers, body: typeof body === "string" ? Buffer.from(body) : body };
      case "hold":
      case "hold-reply":
        await this.#released;
        return answer ?? act();
      case "reset":
      case "lost-reply":
        return undefined;
    }
  }
}
