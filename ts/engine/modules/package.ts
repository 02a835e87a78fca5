// A module's files, read from where Terraform has put them.
import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { formatBytes, type TemplateFile } from "../../core/index.js";
import { within } from "../disk.js";

const MOST_BYTES = 16 << 20;
const MOST_ENTRIES = 10_000;

export interface Package {
  /** Sorted by path. */
  files: TemplateFile[];
  /** The module's folder among them. */
  folder: string;
  /** The release, or the tag, branch or commit. */
  version?: string;
  /** Its address may mean other files tomorrow, whatever it looks like. */
  isBranch: boolean;
}

/** Why a module is not read. The message is a clause. */
export class Unread extends Error {}

export function fileOf(path: string, bytes: Uint8Array, executable: boolean): TemplateFile {
  return { path, bytes, executable, sha256: hash("sha256", bytes) };
}

/** The files under `start`, by their paths from `root`. A link that leaves `root` is left out. */
function readTree(root: string, start: string): TemplateFile[] {
  const files: TemplateFile[] = [];
  let [entries, bytes] = [0, 0];
  const visit = (path: string, above: string[]) => {
    if (++entries > MOST_ENTRIES) throw new Unread(`it has more than ${MOST_ENTRIES} files`);
    if (!existsSync(join(root, path))) return;
    const real = realpathSync.native(join(root, path));
    const inside = within(root, real);
    // Git's own folder holds the address with its credentials.
    if (inside === undefined || inside.split("/").includes(".git") || above.includes(real)) return;
    const stats = statSync(real);
    if (stats.isDirectory()) {
      for (const name of readdirSync(real)) visit(path ? `${path}/${name}` : name, [...above, real]);
    } else if (stats.isFile()) {
      bytes += stats.size;
      if (bytes > MOST_BYTES) throw new Unread(`its files take more than ${formatBytes(MOST_BYTES)}`);
      files.push(fileOf(path.normalize("NFC"), readFileSync(real), (stats.mode & 0o100) !== 0));
    }
  };
  visit(start, []);
  return files.sort((a, b) => Buffer.compare(Buffer.from(a.path), Buffer.from(b.path)));
}

function mayLeaveItsFolder({ path, bytes }: TemplateFile): boolean {
  return /\.tf(\.json)?$/.test(path) && /\.\.[/\\"]|dirname\(path\./.test(Buffer.from(bytes).toString());
}

/** `root` is a real path unless Terraform has linked the package in. */
export function readPackage(root: string, folder: string): Package {
  if (realpathSync.native(root) !== root) throw new Unread("it is a path on this machine");
  // The rest of a repository of many modules is read only if this one could use it.
  const own = readTree(root, folder);
  const files = folder !== "" && own.some(mayLeaveItsFolder) ? readTree(root, "") : own;
  if (own.length === 0) throw new Unread("its folder is empty, or a link that leaves its package");
  const head = join(root, ".git", "HEAD");
  const isBranch = existsSync(head) && readFileSync(head, "utf8").startsWith("ref:");
  return { files, folder, isBranch };
}
