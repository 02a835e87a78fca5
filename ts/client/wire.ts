import { setMaxListeners } from "node:events";
import { Agent, type ClientRequest, request as httpRequest } from "node:http";
import { Agent as HttpsAgent, request as httpsRequest } from "node:https";
import { createSecureContext, type SecureContext } from "node:tls";
import type { Connection } from "./connection.js";

const CONNECT_TIMEOUT_MS = 15_000;
/** Shorter than servers allow, so that no write is sent on a connection that is just being closed. */
const IDLE_MS = 4000;

export type Method = "GET" | "POST" | "PATCH" | "DELETE";

export interface Reply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Uint8Array;
}

/** An exchange that ended without a whole reply. */
export class NoReply extends Error {
  /** Node's, such as ECONNRESET. */
  readonly code?: string;

  constructor(
    { message, code }: Pick<NodeJS.ErrnoException, "message" | "code">,
    /** Without a connection, nothing has been sent. */
    readonly wasConnected: boolean,
  ) {
    super(message);
    this.code = code;
  }
}

/** A proxy's answer to CONNECT, other than yes. */
export class TunnelRefused extends Error {
  constructor(readonly status: number) {
    super(`The proxy answered CONNECT with status ${status}.`);
  }
}

/** Single HTTP exchanges with one deployment, over kept-alive connections. It follows no redirect. */
export class Wire {
  #pool: Promise<Pool> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly timeoutMs: number,
  ) {}

  /** A plain `body` is sent as JSON, and bytes as a tar. */
  async send(method: Method, path: string, body: object | undefined, signal?: AbortSignal): Promise<Reply> {
    const { url, token, headers: extra = {} } = this.connection;
    const headers: Record<string, string> = { "user-agent": "cdktf-coder" };
    // A header is bytes, and Coder's CLI sends UTF-8.
    for (const [name, value] of Object.entries(extra)) headers[name] = Buffer.from(value).toString("latin1");
    headers["coder-session-token"] = token;
    if (body) headers["content-type"] = body instanceof Uint8Array ? "application/x-tar" : "application/json";

    const { agent, secureContext } = await (this.#pool ??= openPool(this.connection));
    signal?.throwIfAborted();
    const request = url.startsWith("https:") ? httpsRequest : httpRequest;
    // NODE_DEBUG=http prints the options, so they hold no header and no key.
    const options = { agent, secureContext, method, path: `/api/v2${path}` };
    const exchange = request(url, options);
    for (const [name, value] of Object.entries(headers)) exchange.setHeader(name, value);
    // With a body of text, Node would encode the headers as UTF-8 once more.
    exchange.end(body instanceof Uint8Array ? body : body && Buffer.from(JSON.stringify(body)));
    return replyTo(exchange, this.timeoutMs, signal);
  }

  async close(): Promise<void> {
    const opened = this.#pool;
    this.#pool = undefined;
    const pool = await opened;
    pool?.agent.destroy();
    pool?.closing.abort();
  }
}

interface Pool {
  agent: Agent;
  secureContext?: SecureContext;
  /** Ends the connections that still wait for a proxy, which the agent does not know yet. */
  closing: AbortController;
}

async function openPool({ url, tls, proxy }: Connection): Promise<Pool> {
  const isSecure = url.startsWith("https:");
  const secureContext = isSecure ? createSecureContext(tls) : undefined;
  const closing = new AbortController();
  const pooling = { keepAlive: true, timeout: IDLE_MS };
  if (!proxy)
    return { agent: isSecure ? new HttpsAgent(pooling) : new Agent(pooling), secureContext, closing };

  const { proxyAgent } = await import("./proxy-agent.js");
  setMaxListeners(0, closing.signal);
  const agent = proxyAgent(proxy.url, isSecure, { ...pooling, ca: tls?.ca, signal: closing.signal });
  return { agent, secureContext, closing };
}

/** Node's own time limits and `signal` act on a socket, and a request has none while it waits for a proxy. */
function replyTo(exchange: ClientRequest, timeoutMs: number, signal?: AbortSignal): Promise<Reply> {
  const silence = (ms: number) => ({ message: `Nothing came for ${ms / 1000} s.`, code: "ETIMEDOUT" });
  return new Promise((resolve, reject) => {
    let isConnected = false;
    const stop = (error: Error) => {
      reject(error);
      exchange.destroy();
      stopWatching();
    };
    const fail = (cause: Pick<Error, "message">) => stop(new NoReply(cause, isConnected));
    const abort = () => stop(new Error("Interrupted"));
    const connecting = setTimeout(() => fail(silence(CONNECT_TIMEOUT_MS)), CONNECT_TIMEOUT_MS);
    const connected = () => {
      isConnected = true;
      clearTimeout(connecting);
      exchange.setTimeout(timeoutMs, () => fail(silence(timeoutMs)));
    };
    const stopWatching = () => {
      clearTimeout(connecting);
      signal?.removeEventListener("abort", abort);
    };

    signal?.addEventListener("abort", abort);
    exchange.on("error", fail);
    exchange.on("proxyConnect", ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) stop(new TunnelRefused(statusCode));
    });
    exchange.on("socket", (socket) => {
      if (exchange.protocol === "https:" && !exchange.reusedSocket) socket.once("secureConnect", connected);
      else if (socket.connecting) socket.once("connect", connected);
      else connected();
    });
    exchange.on("response", (response) => {
      const chunks: Buffer[] = [];
      response.on("error", fail);
      response.on("data", (chunk: Buffer) => chunks.push(chunk));
      response.on("end", () => {
        stopWatching();
        resolve({ status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) });
      });
    });
  });
}
