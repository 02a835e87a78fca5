/** The sliding window of go-chi/httprate, which Coder uses: the last window's count fades out over this one. */
export class RateLimit {
  readonly #counts = new Map<string, { window: number; current: number; previous: number }>();

  constructor(
    readonly limit: number,
    readonly windowMs: number,
  ) {}

  /** Counts a request unless it is refused, and gives the headers for its reply. */
  take(key: string, time = Date.now()): { allowed: boolean; headers: Record<string, string> } {
    const window = Math.floor(time / this.windowMs);
    let count = this.#counts.get(key);
    if (count?.window !== window) {
      count = { window, current: 0, previous: count?.window === window - 1 ? count.current : 0 };
      this.#counts.set(key, count);
    }
    const end = (window + 1) * this.windowMs;
    const rate = Math.round((count.previous * (end - time)) / this.windowMs + count.current);
    const allowed = rate < this.limit;
    if (allowed) count.current++;
    const headers = {
      "x-ratelimit-limit": String(this.limit),
      "x-ratelimit-remaining": String(this.limit - rate - Number(allowed)),
      "x-ratelimit-reset": String(end / 1000),
      ...(!allowed && { "retry-after": String(this.windowMs / 1000) }),
    };
    return { allowed, headers };
  }
}
