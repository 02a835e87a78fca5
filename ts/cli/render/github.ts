// Where a template's lines are on GitHub, as the variables of a workflow's run tell it.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { Location } from "../../core/index.js";
import type { Snapshot } from "../../core/snapshots.js";
import { git } from "../../engine/git.js";
import type { Repository } from "../../engine/operations/review/report.js";
import type { Reviewed } from "../../engine/operations/review/reviewed.js";

interface PullRequest {
  base?: { sha?: string };
  head?: { sha?: string };
}

interface Blob {
  commit?: string;
  path?: string;
}

/** That of a file of the template, of a bundled module, or of values. Absent for a stack's. */
export function fileOnDisk(directory: string | undefined, side: Snapshot | undefined, file: string) {
  if (!directory) return undefined;
  const bundle = side?.contents.adjusted.find(({ path, from }) => from && file.startsWith(`${path}/`));
  const own = join(directory, bundle ? join(bundle.from!, file.slice(bundle.path.length)) : file);
  return !existsSync(own) && existsSync(file) ? file : own;
}

/** The checkout that a path is in. A workflow may put one in a folder of its workspace, or outside it. */
function rootOf(path: string): string {
  const workspace = resolve(process.env.GITHUB_WORKSPACE ?? ".");
  for (let folder = resolve(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (folder === workspace || existsSync(join(folder, ".git"))) return folder;
  }
  return workspace;
}

/** A link to a file shows no lines, so it is followed. */
export function pathInRepository(path: string): string {
  const root = rootOf(path);
  const [from, to] = existsSync(path) ? [realpathSync(root), realpathSync(path)] : [root, path];
  return relative(from, to).replaceAll(sep, "/");
}

function readPullRequest(eventPath = ""): PullRequest {
  if (!existsSync(eventPath)) return {};
  return (JSON.parse(readFileSync(eventPath, "utf8")) as { pull_request?: PullRequest }).pull_request ?? {};
}

/** In a Markdown link, a parenthesis would end the address. */
function encodePath(path: string): string {
  const encode = (part: string) =>
    encodeURIComponent(part).replace(/[()]/g, (it) => `%${it.charCodeAt(0).toString(16)}`);
  return path.split("/").map(encode).join("/");
}

class GitHubRepository implements Repository {
  readonly #pullRequest = readPullRequest(process.env.GITHUB_EVENT_PATH);
  readonly #answers = new Map<string, string>();

  constructor(
    private readonly address: string,
    private readonly commit: string,
  ) {}

  pathOf(path: string): string {
    const inside = pathInRepository(path);
    return inside.startsWith("../") ? path : inside;
  }

  urlOf(template: Reviewed, { file, line }: Location, isGone: boolean): string | undefined {
    const { commit, path } = isGone ? this.#earlier(template, file) : this.#later(template, file);
    if (!commit || !path || path.startsWith("../")) return undefined;
    return `${this.address}/blob/${encodePath(commit)}/${encodePath(path)}${line ? `#L${line}` : ""}`;
  }

  #later(template: Reviewed, file: string): Blob {
    const { directory, sides } = template;
    // By default a pull request is checked out merged, and then GITHUB_SHA is that commit.
    const head = this.#git(rootOf(directory ?? "."), "rev-parse", "HEAD");
    const commit = head === this.#pullRequest.head?.sha ? head : this.commit;
    const onDisk = fileOnDisk(directory, sides.after, file);
    if (onDisk && existsSync(onDisk)) return { commit, path: pathInRepository(onDisk) };
    return { commit, path: this.#find(template, sides.after, file, commit) };
  }

  #earlier(template: Reviewed, file: string): Blob {
    const { directory, baseDirectory, sides } = template;
    const onDisk = fileOnDisk(baseDirectory, sides.before, file);
    const { GITHUB_BASE_REF: branch } = process.env;
    const commit = this.#pullRequest.base?.sha ?? branch;
    if (!onDisk) {
      // What Coder or a stack has may be of any commit.
      const known = this.#pullRequest.base?.sha ?? (branch && `origin/${branch}`);
      return { commit, path: known && this.#find(template, sides.before, file, known) };
    }
    const root = rootOf(onDisk);
    if (root !== rootOf(directory ?? ".") && existsSync(join(root, ".git")))
      return { commit: this.#git(root, "rev-parse", "HEAD"), path: pathInRepository(onDisk) };
    // A plain copy of the base stands for the same folder.
    const counterpart = fileOnDisk(directory, sides.before, file);
    return { commit, path: counterpart && pathInRepository(counterpart) };
  }

  /** The one file of a commit that has these very bytes. Among copies, the template's name decides. */
  #find({ name, directory }: Reviewed, side: Snapshot | undefined, file: string, commit: string) {
    const bytes = side?.contents.files.find(({ path }) => path === file)?.bytes;
    if (!bytes) return undefined;
    const id = createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
    const tree = this.#git(
      rootOf(directory ?? "."),
      "ls-tree",
      "-rz",
      "--full-tree",
      "--end-of-options",
      commit,
    );
    const copies = tree.split("\0").flatMap((entry) => entry.split(` ${id}\t`)[1] ?? []);
    const own = copies.length > 1 ? copies.filter((path) => `/${path}`.endsWith(`/${name}/${file}`)) : copies;
    return own.length === 1 ? own[0] : undefined;
  }

  /** Empty if Git has no answer. */
  #git(root: string, ...args: string[]): string {
    const key = JSON.stringify([root, args]);
    if (!this.#answers.has(key)) this.#answers.set(key, git(root, ...args).trim());
    return this.#answers.get(key)!;
  }
}

/** Absent outside GitHub Actions. */
export function gitHubRepository(): Repository | undefined {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name, GITHUB_SHA: commit } = process.env;
  return name && commit
    ? new GitHubRepository(`${server || "https://github.com"}/${name}`, commit)
    : undefined;
}
