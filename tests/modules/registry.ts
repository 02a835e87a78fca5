// A module registry, archives and Git repositories, all on one loopback port.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";

type Files = Record<string, string | Uint8Array>;

export class Registry {
  /** The path of each request. */
  readonly requests: string[] = [];
  /** If set, the registry's API wants it. */
  token?: string;
  url = "";
  readonly folder = mkdtempSync(join(tmpdir(), "cdktf-coder-registry-"));
  /** By `namespace/name/provider` and release: where it is downloaded from. */
  readonly #releases = new Map<string, Map<string, string>>();
  readonly #routes = new Map<string, (response: ServerResponse) => void>();
  readonly #server = createServer((request, response) => this.#answer(request, response));

  /** Terraform is sent here for `host`, which is never looked up. */
  constructor(readonly host = "registry.example.test") {}

  async listen(port = 0): Promise<this> {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** What sends Terraform here, with `token` as its credentials. */
  env(token?: string): Record<string, string> {
    const path = join(this.folder, `${token}.tfrc`);
    const login = token ? `credentials "${this.host}" {\n  token = "${token}"\n}\n` : "";
    const services = `services = { "modules.v1" = "${this.url}/v1/modules/" }`;
    writeFileSync(path, `host "${this.host}" {\n  ${services}\n}\n${login}`);
    return { TF_CLI_CONFIG_FILE: path, CDKTF_CODER_OFFLINE: "" };
  }

  get downloads(): string[] {
    return this.requests.filter((path) => path.endsWith(".zip"));
  }

  /** Gives the address. */
  route(path: string, answer: (response: ServerResponse) => void): string {
    this.#routes.set(path, answer);
    return this.url + path;
  }

  /** Gives the address. `files` may be made when they are asked for. */
  archive(path: string, files: Files | (() => Files)): string {
    return this.route(path, (response) => {
      const entries = Object.entries(typeof files === "function" ? files() : files);
      response.end(zipSync(Object.fromEntries(entries.map(([name, it]) => [name, Buffer.from(it)]))));
    });
  }

  /** Gives the source. `name` is `namespace/name/provider`, and a string in place of files is an address. */
  publish(name: string, version: string, files: Files | (() => Files) | string): string {
    const address = typeof files === "string" ? files : this.archive(`/${name}/${version}.zip`, files);
    this.#releases.set(name, (this.#releases.get(name) ?? new Map<string, string>()).set(version, address));
    return `${this.host}/${name}`;
  }

  repository(name: string): string {
    return join(this.folder, `${name}.git`);
  }

  /** Commits to the branch `main`, and gives the source. */
  commit(
    name: string,
    files: Files,
    { tag = "", branch = "", links = {} as Record<string, string> } = {},
  ): string {
    const cwd = this.repository(name);
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"];
    const env = { PATH: process.env.PATH, HOME: this.folder };
    const git = (...args: string[]) =>
      execFileSync("git", [...identity, ...args], { cwd, env, stdio: "pipe" });
    for (const [path, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), contents);
    }
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(cwd, path));
    git("init", "--initial-branch=main");
    git("add", "--all");
    git("commit", "--message=Release");
    if (tag) git("tag", tag);
    if (branch) git("branch", "--force", branch);
    git("update-server-info");
    return `git::${this.url}/${name}.git`;
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    // Terraform asks so whether a download could be resumed.
    if (request.method === "HEAD") return void response.end();
    const path = new URL(request.url!, this.url).pathname;
    this.requests.push(path);
    const route = this.#routes.get(path);
    if (route) return route(response);

    const [, repository, file] = /^\/([\w-]+)\.git\/(.+)$/.exec(path) ?? [];
    const stored = repository && join(this.repository(repository), ".git", file!);
    if (stored && existsSync(stored)) return void response.end(readFileSync(stored));

    const [, name, version] = /^\/v1\/modules\/(.+)\/(?:versions|([^/]+)\/download)$/.exec(path) ?? [];
    const releases = this.#releases.get(name ?? "");
    if (!releases) return void response.writeHead(404).end();
    if (this.token && request.headers.authorization !== `Bearer ${this.token}`) {
      return void response.writeHead(401).end();
    }
    if (version) return void response.writeHead(204, { "X-Terraform-Get": releases.get(version) }).end();
    const versions = [...releases.keys()].map((version) => ({ version }));
    response.setHeader("Content-Type", "application/json").end(JSON.stringify({ modules: [{ versions }] }));
  }
}

/** A `module` block. */
export function call(name: string, source: string, version?: string, ...lines: string[]): string {
  const constraint = version ? [`version = "${version}"`] : [];
  return `module "${name}" {\n${[`source = "${source}"`, ...constraint, ...lines].join("\n")}\n}\n`;
}
