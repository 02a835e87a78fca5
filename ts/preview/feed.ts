import { createHash } from "node:crypto";
import type { Showing } from "./readings.js";
import { encodeSession } from "./session.js";

const MIN_PAUSE_MS = 200;
const MAX_PAUSE_MS = 3000;

/** A look at the sources. They are shown only if what it has `seen` is new. */
export type Look = () => Promise<{ seen: unknown; show: () => Promise<Showing> }>;

interface Current extends Pick<Showing, "sides"> {
  fingerprint: string;
  json: string;
  tag: string;
}

/**
 * The session as it is now, for pages that ask again and again. A browser allows six open connections to
 * one server, so none is kept.
 *
 * It reads the sources again instead of watching them. A template is small, and reading sees all
 * that counts and nothing else: the targets of links, a folder that was replaced, no `.git`.
 */
export class Feed {
  /** What the page was last given. */
  last?: Current;
  #current?: Promise<Current>;
  #freshUntil = 0;

  constructor(private readonly look: Look) {}

  current(): Promise<Current> {
    if (this.#current && performance.now() < this.#freshUntil) return this.#current;
    const started = performance.now();
    this.#freshUntil = Infinity;
    return (this.#current = this.#read().finally(() => {
      // A source that is slow to read is read less often.
      this.#freshUntil =
        performance.now() + Math.min(MAX_PAUSE_MS, MIN_PAUSE_MS + 10 * (performance.now() - started));
    }));
  }

  async #read() {
    const { seen, show } = await this.look();
    // Each file has a digest beside its bytes.
    const fingerprint = JSON.stringify(seen, (key, value: unknown) => (key === "bytes" ? undefined : value));
    if (fingerprint === this.last?.fingerprint) return this.last;
    const { session, sides } = await show();
    const json = encodeSession(session);
    const tag = `"${createHash("sha256").update(json).digest("hex")}"`;
    return (this.last = { fingerprint, sides, json, tag });
  }
}
