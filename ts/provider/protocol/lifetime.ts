// How the process ends when Terraform does not dismiss it. Signals reach the whole process group, and
// on Ctrl-C the CDK's command lines take Terraform's terminal or pipes away, which kills it. Dying
// with it would leave behind what a call in flight has made, so the provider stays to clean up.
import type { Stored } from "./types.js";

const PARENT_CHECK_MS = 200;
/** Only against a hang: deleting a workspace can take long, and has a time limit of its own. */
const ORPHAN_LIMIT_MS = 60 * 60_000;

export class Lifetime {
  readonly #calls = new Set<Promise<unknown>>();
  readonly #undos: (() => Promise<unknown>)[] = [];
  readonly #parent = process.ppid;
  readonly #stopping = new AbortController();
  readonly interrupt = this.#stopping.signal;

  constructor() {
    // Terraform follows Ctrl-C with StopProvider. It dies of a hang-up, unless it runs under nohup.
    for (const signal of ["SIGINT", "SIGHUP"]) process.on(signal, () => {});
    process.on("SIGTERM", () => this.stop());
    // With Terraform gone, a log line would otherwise end the clean-up with EPIPE.
    process.stderr.on("error", () => {});
    const watch = setInterval(() => {
      if (!this.#isOrphan()) return;
      clearInterval(watch);
      void this.#windDown();
    }, PARENT_CHECK_MS);
  }

  stop(): void {
    this.#stopping.abort();
  }

  outlast<T>(call: Promise<T>): Promise<T> {
    this.#calls.add(call);
    return call.finally(() => this.#calls.delete(call));
  }

  /** If Terraform did store a create that is undone, its next refresh finds that gone and makes it again. */
  applied({ undo }: Stored): void {
    if (undo && (this.interrupt.aborted || this.#isOrphan())) this.#undos.push(undo);
  }

  async #windDown(): Promise<void> {
    this.stop();
    setTimeout(() => process.exit(1), ORPHAN_LIMIT_MS);
    const undo = () => Promise.allSettled(this.#undos.splice(0).map((it) => it()));
    await Promise.all([undo(), ...[...this.#calls].map((call) => call.then(undo, undo))]);
    process.exit(1);
  }

  #isOrphan(): boolean {
    if (process.platform !== "win32") return process.ppid !== this.#parent;
    // Windows gives an orphan no new parent, and the launcher stands between. It says which process Terraform is.
    try {
      return !process.kill(Number(process.env.CDKTF_CODER_PARENT ?? this.#parent), 0);
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === "ESRCH";
    }
  }
}
