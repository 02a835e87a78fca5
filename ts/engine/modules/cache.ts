// Exact releases on disk: each package under the hash of its contents, and a pointer to it for each address.
//
// A file appears whole, by a rename, and a package is checked against its name. So runs need no lock, and
// whatever is missing or damaged is fetched again.
import { hash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileOf, type Package } from "./package.js";

type StoredFile = [path: string, base64: string, executable: boolean];
type Pointer = Pick<Package, "folder" | "version"> & { digest: string };

export function cacheFolder(env: NodeJS.ProcessEnv): string {
  const caches = env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(env.HOME || homedir(), ".cache");
  return resolve(env.CDKTF_CODER_CACHE || join(caches, "cdktf-coder"), "modules");
}

function writeWhole(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  writeFileSync(draft, text, { mode: 0o600 });
  renameSync(draft, path);
}

export class Cache {
  constructor(private readonly folder: string) {}

  read(address: string): Package | undefined {
    try {
      const { digest, folder, version } = JSON.parse(readFileSync(this.#pointer(address), "utf8")) as Pointer;
      const text = readFileSync(join(this.folder, "packages", digest), "utf8");
      if (hash("sha256", text) !== digest) return undefined;
      const files = (JSON.parse(text) as StoredFile[]).map(([path, base64, executable]) =>
        fileOf(path, Buffer.from(base64, "base64"), executable),
      );
      return { files, folder, version, isBranch: false };
    } catch {
      return undefined;
    }
  }

  write(address: string, { files, folder, version }: Package): void {
    const text = JSON.stringify(
      files.map((it): StoredFile => [it.path, Buffer.from(it.bytes).toString("base64"), it.executable]),
    );
    const pointer: Pointer = { digest: hash("sha256", text), folder, version };
    try {
      writeWhole(join(this.folder, "packages", pointer.digest), text);
      writeWhole(this.#pointer(address), JSON.stringify(pointer));
    } catch {
      // A home folder that cannot be written costs only another download.
    }
  }

  #pointer(address: string): string {
    return join(this.folder, "releases", hash("sha256", address));
  }
}
