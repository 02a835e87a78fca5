import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { encodeSession, type Session } from "./session.js";

const MIN_PAUSE_MS = 300;
const MAX_PAUSE_MS = 3000;

/**
 * Sends each open page the session whenever it changes, as server-sent events.
 *
 * It reads the sources again instead of watching them. A template is small, and reading sees all
 * that counts and nothing else: the targets of links, a folder that was replaced, no `.git`.
 */
export class Feed {
  /** What each page last got. */
  readonly #pages = new Map<ServerResponse, Session | undefined>();
  #running = false;

  /** `current` gives the same object for as long as nothing changed. */
  constructor(private readonly current: () => Promise<Session>) {}

  add(page: ServerResponse): void {
    this.#pages.set(page, undefined);
    page.on("close", () => this.#pages.delete(page));
    if (!this.#running) void this.#run();
  }

  async #run(): Promise<void> {
    this.#running = true;
    while (this.#pages.size > 0) {
      const started = performance.now();
      const session = await this.current();
      const readMs = performance.now() - started;
      for (const [page, sent] of this.#pages) {
        if (sent !== session) page.write(`data: ${encodeSession(session)}\n\n`);
        this.#pages.set(page, session);
      }
      // A source that is slow to read is read less often.
      await sleep(Math.min(MAX_PAUSE_MS, MIN_PAUSE_MS + 10 * readMs), undefined, { ref: false });
    }
    this.#running = false;
  }
}
