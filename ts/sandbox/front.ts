// A loopback HTTP server that logs each request and disturbs those that a test picks.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Fault, type FaultRule } from "./faults.js";
import type { Answer } from "./route.js";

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

export abstract class Front {
  /** Every request so far, in order of arrival. */
  readonly requests: LoggedRequest[] = [];
  // An idle connection is never dropped, so that no request meets a fault that nobody asked for.
  protected readonly server = createServer({ keepAliveTimeout: 0 });
  readonly #faults: Fault[] = [];
  readonly #sockets = new Set<Socket>();
  #url = "";

  constructor(private readonly latencyMs = 0) {
    this.server.on("request", (request, response) => {
      this.#serve(request, response).catch(() => response.destroy());
    });
    this.server.on("connection", (socket) => {
      this.#sockets.add(socket);
      socket.on("close", () => this.#sockets.delete(socket)).on("error", () => socket.destroy());
    });
  }

  get url(): string {
    return this.#url;
  }

  /** The requests so far that were not reads. */
  get writes(): LoggedRequest[] {
    return this.requests.filter(({ method, path }) => method !== "GET" && !path.endsWith("/authcheck"));
  }

  /** Disturbs requests from now on. If several rules claim one, the earliest has it. */
  inject(rule: FaultRule): Fault {
    const fault = new Fault(rule);
    this.#faults.push(fault);
    return fault;
  }

  async listen(port = 0): Promise<this> {
    await once(this.server.listen(port, "127.0.0.1"), "listening");
    this.#url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }

  /** What Coder does with a request that gets through. */
  protected abstract answer(request: LoggedRequest, body: Buffer): Promise<Answer>;

  protected log({ method = "", url = "", headers }: IncomingMessage, bytes: Buffer): LoggedRequest {
    const { pathname: path, search: query } = new URL(url, this.url);
    const body = path === "/api/v2/files" ? "" : bytes.toString();
    const logged = { method, path, query, headers, body, status: 0, time: Date.now() };
    this.requests.push(logged);
    return logged;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const bytes = await buffer(request);
    const logged = this.log(request, bytes);
    const [fault] = this.#faults.filter((it) => it.claims(logged.method, logged.path));
    if (this.latencyMs > 0) await sleep(this.latencyMs);
    const act = () => this.answer(logged, bytes);
    const answer = await (fault ? fault.disturb(act) : act());
    if (!answer) return void request.socket.resetAndDestroy();

    const { status, headers, body } = answer;
    logged.status = status;
    response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers });
    response.end(body instanceof Uint8Array ? body : JSON.stringify(body));
  }
}
