// Answers a call from this run's memory, from the cache, or with a download.
import pLimit from "p-limit";
import type { RemoteCall } from "../../core/modules.js";
import { systemReason } from "../sources.js";
import { Cache, cacheFolder } from "./cache.js";
import { download } from "./download.js";
import { type Package, Unread } from "./package.js";
import type { Limits, Surroundings } from "./terraform.js";

const PARALLEL_DOWNLOADS = 4;
const LIMITS: Limits = { timeoutMs: 60_000, downloadBytes: 256 << 20 };

export interface FetchOptions extends Partial<Limits> {
  /** Only the cache is read. `CDKTF_CODER_OFFLINE` sets it too. */
  offline?: boolean;
  signal?: AbortSignal;
  /** Told of each download as it begins. */
  report?: (report: { kind: "step"; text: string }) => void;
  /** @default process.env */
  env?: NodeJS.ProcessEnv;
}

function addressOf({ source, version = "" }: RemoteCall): string {
  return `${source} ${version.replace(/^[=\s]+/, "").trim()}`;
}

/** A token is rotated more often than a module, and must not be guessable from a file's name. */
function storedAddressOf(call: RemoteCall): string {
  const source = call.credentials.reduce((text, secret) => text.replace(secret, ""), call.source);
  return addressOf({ ...call, source });
}

/** The same call, for one release of its range. */
export function pinned(call: RemoteCall, version: string): RemoteCall {
  return { ...call, version, isExact: true };
}

export class Packages {
  readonly #known = new Map<string, Promise<Package | Unread>>();
  readonly #limit = pLimit(PARALLEL_DOWNLOADS);
  readonly #surroundings: Surroundings;
  readonly #cache: Cache;

  constructor(private readonly options: FetchOptions) {
    const env = options.env ?? process.env;
    this.#surroundings = { ...LIMITS, ...options, env };
    this.#cache = new Cache(cacheFolder(env));
  }

  /** An address means one thing for as long as this object lives, a failure included. */
  get(call: RemoteCall): Promise<Package | Unread> {
    const address = addressOf(call);
    if (!this.#known.has(address)) this.#known.set(address, this.#find(call));
    return this.#known.get(address)!;
  }

  async #find(call: RemoteCall): Promise<Package | Unread> {
    if (call.isOnDisk) return new Unread("its source is a path on whichever machine runs Terraform");
    const cached = call.isExact && this.#cache.read(storedAddressOf(call));
    if (cached) return cached;
    const { env, signal } = this.#surroundings;
    if (this.options.offline || /^(1|true)$/i.test(env.CDKTF_CODER_OFFLINE ?? "")) {
      return new Unread("this run is offline");
    }
    try {
      return await this.#limit(() => this.#download(call));
    } catch (error) {
      signal?.throwIfAborted();
      return error instanceof Unread ? error : new Unread(systemReason(error));
    }
  }

  async #download(call: RemoteCall): Promise<Package> {
    this.options.signal?.throwIfAborted();
    const text = `Fetching the module ${call.shown} ${call.version ?? ""}`.trim();
    this.options.report?.({ kind: "step", text });
    const { own, nested } = await download(call, this.#surroundings);
    for (const [asked, found] of [[call, own] as const, ...nested]) {
      this.#keep(asked, found);
      if (!asked.isExact && found.version && !asked.reference)
        this.#keep(pinned(asked, found.version), found);
    }
    return own;
  }

  #keep(call: RemoteCall, found: Package): void {
    if (!this.#known.has(addressOf(call))) this.#known.set(addressOf(call), Promise.resolve(found));
    if (call.isExact && !found.isBranch) this.#cache.write(storedAddressOf(call), found);
  }
}
