// Gives a snapshot the remote modules that it calls.
import { type RemoteCall, remoteCalls, type RemoteModule, unreadModule } from "../../core/modules.js";
import type { Snapshot } from "../../core/snapshots.js";
import { type Built, releasesOf, resolvesAgain } from "./built.js";
import { type Package, Unread } from "./package.js";
import { type FetchOptions, Packages, pinned } from "./packages.js";

export { listModules, moduleWarnings } from "../../core/modules.js";
export type { Built, FetchOptions };

const MOST_MODULES = 200;

interface Resolution {
  found: Package | Unread;
  floats?: RemoteModule["floats"];
}

type Resolve = (call: RemoteCall) => Promise<Resolution>;

function moduleOf(call: RemoteCall, { found, floats }: Resolution): RemoteModule {
  if (found instanceof Unread) return unreadModule(call, found.message);
  const { version, files, folder } = found;
  return { key: call.key, source: call.shown, version, files, folder, floats };
}

/** One run's modules. Within it, a range or a branch is resolved once, and equal modules are fetched once. */
export class RemoteModules {
  readonly #packages: Packages;

  constructor(options: FetchOptions = {}) {
    this.#packages = new Packages(options);
  }

  /**
   * The snapshot with its modules, nested ones included. One that cannot be fetched is listed as unread,
   * with the cause. For a version in Coder, give `built`, and it gets the releases that it was built with.
   */
  async attach<T extends Snapshot>(snapshot: T, built?: Built): Promise<T> {
    if (snapshot.contents.module.moduleCalls.length === 0) return snapshot;
    const resolve: Resolve = built
      ? this.#asBuilt(built)
      : async (call) => ({ found: await this.#packages.get(call) });

    const modules: RemoteModule[] = [];
    let calls = remoteCalls(snapshot.contents.files);
    while (calls.length > 0) {
      const room = MOST_MODULES - modules.length;
      const tooMany = { found: new Unread(`the template has more than ${MOST_MODULES} remote modules`) };
      const level = await Promise.all(
        calls.map(async (call, at) => moduleOf(call, at < room ? await resolve(call) : tooMany)),
      );
      modules.push(...level);
      calls = level.flatMap(({ key, files, folder }) =>
        remoteCalls(files, folder).map((call) => ({ ...call, key: `${key}.${call.key}` })),
      );
    }
    return { ...snapshot, modules: modules.sort((a, b) => (a.key < b.key ? -1 : 1)) };
  }

  #asBuilt(built: Built): Resolve {
    let releases: Promise<Map<string, string>> | undefined;
    let isResolvedAgain: Promise<boolean> | undefined;
    return async (call) => {
      const isRange = !call.isExact && call.reference === undefined;
      const release = isRange ? (await (releases ??= releasesOf(built))).get(call.key) : undefined;
      if (release === undefined) {
        const found = await this.#packages.get(call);
        const isFixed = found instanceof Unread || (call.isExact && !found.isBranch);
        return { found, floats: isFixed ? undefined : "branch" };
      }
      // Today's comes first: it is most often the same release, which then needs no download of its own.
      const today = (await (isResolvedAgain ??= resolvesAgain(built))) && (await this.#packages.get(call));
      const hasMoved = today && (today instanceof Unread || today.version !== release);
      return {
        found: await this.#packages.get(pinned(call, release)),
        floats: hasMoved ? "range" : undefined,
      };
    };
  }
}
