import { interrupted } from "./error.js";
import type { Reply } from "./wire.js";

const MINUTE_MS = 60_000;
/** Keeps a request off the exact instant at which its place comes free. */
const MARGIN_MS = 20;

/**
 * Lets uploads through as fast as Coder's rate limit allows, and no faster: a refusal costs a whole minute.
 *
 * Coder (go-chi/httprate) counts requests per clock minute. It accepts one while this minute's count,
 * plus the last minute's fading linearly to nothing, rounds to less than the limit. The pacer keeps the
 * same two counts from the replies' headers, so it also sees what the user's other runs have spent.
 */
export class Pacer {
  /** Unknown until the first reply, and infinite if that reply names no limit. */
  #limit: number | undefined;
  #windowMs = MINUTE_MS;
  /** On the server's clock. */
  #windowEnd = 0;
  #previous = 0;
  #current = 0;
  /** How many of the current count are this pacer's. */
  #own = 0;
  /** The least that the server's clock is ahead of ours. Erring low only makes the pacer late. */
  #clockOffset = -Infinity;
  #inFlight = 0;
  #queue: (() => void)[] = [];
  #timer: NodeJS.Timeout | undefined;
  #announcedUntil = 0;

  constructor(private readonly onWait: (message: string) => void) {}

  /** Calls `send` when its turn has come. The signal ends the wait. */
  async run(send: () => Promise<Reply>, signal?: AbortSignal): Promise<Reply> {
    await this.#turn(signal);
    const sentAt = performance.now();
    try {
      const reply = await send();
      this.#observe(reply, sentAt);
      return reply;
    } finally {
      this.#inFlight--;
      this.#advance();
    }
  }

  #turn(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) return reject(interrupted());
      const start = () => {
        signal?.removeEventListener("abort", leave);
        resolve();
      };
      const leave = () => {
        this.#queue = this.#queue.filter((waiter) => waiter !== start);
        reject(interrupted());
        this.#advance();
      };
      signal?.addEventListener("abort", leave, { once: true });
      this.#queue.push(start);
      this.#advance();
    });
  }

  #advance(): void {
    clearTimeout(this.#timer);
    while (this.#queue.length > 0 && this.#delayMs() <= 0) {
      this.#inFlight++;
      this.#queue.shift()?.();
    }
    const delayMs = this.#delayMs();
    if (this.#queue.length === 0 || delayMs === Infinity) return;
    this.#timer = setTimeout(() => this.#advance(), Math.ceil(delayMs));
    // A reply still to come may shorten the wait, so only a settled one is announced.
    if (this.#inFlight > 0 || performance.now() < this.#announcedUntil) return;
    this.#announcedUntil = performance.now() + delayMs;
    const period = this.#windowMs === MINUTE_MS ? "a minute" : `in ${this.#windowMs / 1000} s`;
    const seconds = Math.ceil(delayMs / 1000);
    this.onWait(`Waiting ${seconds} s to upload: Coder's rate limit allows ${this.#limit} uploads ${period}`);
  }

  /** Infinite when only a reply can make room. */
  #delayMs(): number {
    if (this.#limit === undefined) return this.#inFlight > 0 ? Infinity : 0;
    if (this.#limit === Infinity) return 0;
    const room = this.#limit - 0.5 - this.#inFlight;
    if (room <= 0) return Infinity;
    const freeAt =
      this.#current < room
        ? this.#windowEnd - (this.#windowMs * (room - this.#current)) / this.#previous
        : this.#windowEnd + this.#windowMs * (1 - room / this.#current);
    return freeAt + MARGIN_MS - (performance.now() + this.#clockOffset);
  }

  #observe({ status, headers }: Reply, sentAt: number): void {
    const accepted = status >= 200 && status < 300;
    const limit = Number(headers["x-ratelimit-limit"]);
    const used = limit - Number(headers["x-ratelimit-remaining"]);
    const windowEnd = Number(headers["x-ratelimit-reset"]) * 1000;
    if (!(limit >= 1 && Number.isFinite(used) && Number.isSafeInteger(windowEnd))) {
      if (accepted) this.#limit ??= Infinity;
      return;
    }
    // A reply that was refused before the upload limit was consulted describes the general limit.
    if (status === 401) return;

    this.#limit = limit;
    // Windows start at multiples of their length, which no header gives.
    this.#windowMs = greatestCommonDivisor(this.#windowMs, windowEnd);
    const serverTime = Math.max(Date.parse(String(headers.date)) || 0, windowEnd - this.#windowMs);
    this.#clockOffset = Math.max(this.#clockOffset, serverTime - performance.now());

    const counted = status === 429 ? 0 : 1;
    if (windowEnd < this.#windowEnd) {
      this.#previous += counted;
      return;
    }
    if (windowEnd > this.#windowEnd) {
      this.#previous = windowEnd - this.#windowEnd === this.#windowMs ? this.#current : 0;
      this.#current = this.#own = 0;
      this.#windowEnd = windowEnd;
    }
    this.#own += counted;
    const share = Math.min(1, (windowEnd - (sentAt + this.#clockOffset)) / this.#windowMs);
    this.#current = Math.max(this.#current, this.#own, used - Math.round(this.#previous * share));
  }
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
