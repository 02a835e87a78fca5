import { wrap, type Remote } from "comlink";
import type { CoreWorker } from "../workers/core.js";
import type { TextWorker } from "../workers/text.js";

/** A worker whose code is part of the page, so that it needs no request and inherits the page's policy. */
class PageWorker<Api> {
  readonly #url: string;
  #worker: Worker;
  api: Remote<Api>;
  /** Settles if the first worker throws as it loads. */
  readonly crash: Promise<Error>;

  constructor(elementId: string) {
    const code = document.getElementById(elementId)?.textContent ?? "";
    this.#url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    this.#worker = new Worker(this.#url);
    this.api = wrap(this.#worker);
    this.crash = new Promise((resolve) => {
      this.#worker.onerror = ({ message }) =>
        resolve(new Error(`This browser cannot run the preview: ${message}`));
    });
  }

  /** Abandons the calls in progress: they never settle. */
  restart(): void {
    this.#worker.terminate();
    this.#worker = new Worker(this.#url);
    this.api = wrap(this.#worker);
  }
}

const core = new PageWorker<CoreWorker>("core-worker");

/** Runs a job in the core's worker. It fails, and does not hang, where the browser cannot start the core. */
export function inCoreWorker<T>(job: (api: Remote<CoreWorker>) => Promise<T>): Promise<T> {
  return Promise.race([job(core.api), core.crash.then((error) => Promise.reject(error))]);
}

const text = new PageWorker<TextWorker>("text-worker");
const TEXT_TIMEOUT_MS = 4000;
let textQueue: Promise<unknown> = Promise.resolve();

/**
 * Runs a job in the text worker once those before it are done. Gives `null` when the job fails or
 * takes too long, or is no longer wanted when its turn comes.
 */
export function inTextWorker<T>(
  job: (api: Remote<TextWorker>) => Promise<T>,
  signal: AbortSignal,
): Promise<T | null> {
  const result = textQueue.then(() => {
    if (signal.aborted) return null;
    return new Promise<T | null>((resolve) => {
      const timer = setTimeout(() => {
        text.restart();
        resolve(null);
      }, TEXT_TIMEOUT_MS);
      void job(text.api)
        .then(resolve, () => resolve(null))
        .finally(() => clearTimeout(timer));
    });
  });
  textQueue = result;
  return result;
}
