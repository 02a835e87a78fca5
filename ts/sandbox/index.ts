// A stand-in for Coder's template API, for the demo and the tests. It shares no code with the core or the
// client: it would only confirm their mistakes.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Api, type RateLimits } from "./api.js";
import { Fault, type FaultRule } from "./faults.js";
import { streamLogs } from "./log-stream.js";
import { Provisioners } from "./provisioners.js";
import { Call } from "./route.js";
import { State, type Licence, type Tags } from "./state.js";

export type { Fault, FaultRule, Licence, RateLimits };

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

export interface LoggedRequest {
  method: string;
  /** From `/api/v2`, without the query. */
  path: string;
  query: string;
  headers: IncomingHttpHeaders;
  /** The text of any body but an upload. */
  body: string;
  /** 0 until there is a reply, and for good if the connection was broken instead. */
  status: number;
  /** When it arrived, in milliseconds since 1970. */
  time: number;
}

type Username = keyof State["users"];

/** A running stand-in, with the controls that a test needs. */
export class Sandbox {
  /** Every request so far, in order of arrival. */
  readonly requests: LoggedRequest[] = [];
  /** The database, for ids and for what the API hides, such as a secret's value. */
  readonly state: State;
  readonly #provisioners: Provisioners;
  readonly #api: Api;
  readonly #latencyMs: number;
  readonly #faults: Fault[] = [];
  readonly #sockets = new Set<Socket>();
  // An idle connection is never dropped, so that no request meets a fault that nobody asked for.
  readonly #server = createServer({ keepAliveTimeout: 0 });
  #url = "";

  constructor(options: SandboxOptions) {
    const { licence = "licensed", release = "2.37.0", rateLimits = true, provisioners = [{}] } = options;
    this.state = new State(licence, /^\d+\.\d+$/.test(release) ? `${release}.0` : release);
    this.#provisioners = new Provisioners(this.state, options.buildMs ?? 500);
    this.#api = new Api(rateLimits === true ? {} : rateLimits);
    this.#latencyMs = options.latencyMs ?? 0;
    for (const tags of provisioners) this.addProvisioner(tags);

    this.#server.on("request", (request, response) => {
      this.#serve(request, response).catch(() => response.destroy());
    });
    this.#server.on("upgrade", (request, socket, head) => {
      const { call, logged } = this.#receive(request, Buffer.alloc(0));
      logged.status = streamLogs(call, request, socket, head);
    });
    this.#server.on("connection", (socket) => {
      this.#sockets.add(socket);
      socket.on("close", () => this.#sockets.delete(socket)).on("error", () => socket.destroy());
    });
  }

  get url(): string {
    return this.#url;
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

  /** The requests so far that were not reads. */
  get writes(): LoggedRequest[] {
    return this.requests.filter(({ method }) => method !== "GET");
  }

  /** Disturbs requests from now on. If several rules claim one, the earliest has it. */
  inject(rule: FaultRule): Fault {
    const fault = new Fault(rule);
    this.#faults.push(fault);
    return fault;
  }

  /** Keeps builds running, though they can be cancelled, until the returned function is called. */
  holdBuilds(): () => void {
    return this.#provisioners.hold();
  }

  /** Pending jobs that it matches start. */
  addProvisioner(tags: Tags): void {
    this.#provisioners.add(tags);
  }

  /** Puts a workspace on a version. The returned function deletes it. */
  addWorkspace(versionId: string): () => void {
    if (!this.state.versions.has(versionId)) throw new Error(`No version has the id ${versionId}`);
    const workspace = { versionId };
    this.state.workspaces.add(workspace);
    return () => void this.state.workspaces.delete(workspace);
  }

  suspendUser(username: Username): void {
    this.state.users[username].status = "suspended";
  }

  async listen(port = 0): Promise<this> {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    this.#url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }

  #receive({ method = "", url: target = "", headers }: IncomingMessage, body: Buffer) {
    const url = new URL(target, this.url);
    const text = url.pathname === "/api/v2/files" ? "" : body.toString();
    const logged = {
      method,
      path: url.pathname,
      query: url.search,
      headers,
      body: text,
      status: 0,
      time: Date.now(),
    };
    this.requests.push(logged);
    return { call: new Call(this.state, this.#provisioners, url, headers, body), logged };
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { call, logged } = this.#receive(request, await buffer(request));
    const [fault] = this.#faults.filter((it) => it.claims(logged.method, logged.path));
    if (this.#latencyMs > 0) await sleep(this.#latencyMs);
    const act = () => this.#api.answer(logged.method, call);
    const answer = await (fault ? fault.disturb(act) : act());
    if (!answer) return void request.socket.resetAndDestroy();

    const { status, headers, body } = answer;
    logged.status = status;
    response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers });
    response.end(body instanceof Uint8Array ? body : JSON.stringify(body));
  }
}

/** Starts a stand-in on loopback, in this process. */
export function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  return new Sandbox(options).listen(options.port);
}
