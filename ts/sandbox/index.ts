// A stand-in for Coder's API, for the demo and the tests. It shares no code with the core or the
// client: it would only confirm their mistakes.
import { randomUUID } from "node:crypto";
import { Api, type RateLimits } from "./api.js";
import type { Fault, FaultRule } from "./faults.js";
import { Front, type LoggedRequest } from "./front.js";
import { streamLogs } from "./log-stream.js";
import { Provisioners } from "./provisioners.js";
import { type Answer, Call } from "./route.js";
import { newBuild, now, State, type Licence, type Tags, type Workspace } from "./state.js";

export type { Fault, FaultRule, Licence, LoggedRequest, RateLimits };

export interface SandboxOptions {
  /** @default "licensed" */
  licence?: Licence;
  /**
   * The Coder release to behave like, from 2.18. PATCH differs up to 2.25, from 2.26 and from 2.34.
   * @default "2.37.0"
   */
  release?: string;
  /** @default true - Coder's own limits */
  rateLimits?: boolean | RateLimits;
  /**
   * How long a build takes.
   * @default 500
   */
  buildMs?: number;
  /**
   * How long each request waits before it is served.
   * @default 0
   */
  latencyMs?: number;
  /**
   * The tags of each provisioner.
   * @default [{}] - one, untagged
   */
  provisioners?: Tags[];
  /** @default - a free one */
  port?: number;
}

type Username = keyof State["users"];

interface WorkspaceOptions extends Partial<Omit<Workspace, "owner">> {
  /** @default "alice" */
  owner?: Username;
  values?: Record<string, string>;
  isStopped?: boolean;
}

/** A running stand-in, with the controls that a test needs. */
export class Sandbox extends Front {
  /** The database, for ids and for what the API hides, such as a secret's value. */
  readonly state: State;
  readonly #provisioners: Provisioners;
  readonly #api: Api;

  constructor(options: SandboxOptions) {
    super(options.latencyMs);
    const { licence = "licensed", release = "2.37.0", rateLimits = true, provisioners = [{}] } = options;
    this.state = new State(licence, /^\d+\.\d+$/.test(release) ? `${release}.0` : release);
    this.#provisioners = new Provisioners(this.state, options.buildMs ?? 500);
    this.#api = new Api(rateLimits === true ? {} : rateLimits);
    for (const tags of provisioners) this.addProvisioner(tags);

    this.server.on("upgrade", (request, socket, head) => {
      const logged = this.log(request, Buffer.alloc(0));
      logged.status = streamLogs(this.#call(logged, Buffer.alloc(0)), request, socket, head);
    });
  }

  /** The token of `deployer`, an ordinary template admin. */
  get token(): string {
    return this.state.users.deployer.token;
  }

  /**
   * Each user's token. `pipeline` is a second template admin, `orgadmin` is one only within the two
   * organizations, and `alice` and `bob` are plain members.
   */
  get tokens(): Record<Username, string> {
    const entries = Object.values(this.state.users).map(({ username, token }) => [username, token]);
    return Object.fromEntries(entries) as Record<Username, string>;
  }

  /** Keeps builds running, though they can be cancelled, until the returned function is called. */
  holdBuilds(): () => void {
    return this.#provisioners.hold();
  }

  /** Pending jobs that it matches start. */
  addProvisioner(tags: Tags): void {
    this.#provisioners.add(tags);
  }

  /** Puts a workspace on a version, with no check of its values and no resources. The returned function deletes it. */
  addWorkspace(
    versionId: string,
    { owner = "alice", values = {}, isStopped, ...rest }: WorkspaceOptions = {},
  ): () => void {
    const { versions, workspaces, users } = this.state;
    const version = versions.get(versionId);
    if (!version) throw new Error(`No version has the id ${versionId}`);
    const build = newBuild({
      version,
      transition: isStopped ? "stop" : "start",
      values,
      initiator: users[owner],
    });
    build.job.completedAt = build.createdAt = rest.lastUsedAt ?? now();
    const workspace: Workspace = {
      id: randomUUID(),
      name: `workspace-${workspaces.size + 1}`,
      owner: users[owner],
      builds: [build],
      resources: new Map(),
      lastUsedAt: now(),
      automaticUpdates: "never",
      ...rest,
    };
    this.state.addWorkspace(workspace);
    return () => {
      if (workspaces.delete(workspace)) this.state.deletedWorkspaces.add(workspace);
    };
  }

  suspendUser(username: Username): void {
    this.state.users[username].status = "suspended";
  }

  protected answer(request: LoggedRequest, body: Buffer): Promise<Answer> {
    return this.#api.answer(request.method, this.#call(request, body));
  }

  #call({ path, query, headers }: LoggedRequest, body: Buffer): Call {
    return new Call(this.state, this.#provisioners, new URL(this.url + path + query), headers, body);
  }
}

/** Starts a stand-in on loopback, in this process. */
export function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  return new Sandbox(options).listen(options.port);
}
