import type { Dispatcher } from "undici";
import type { Connection } from "./connection.js";

const CONNECT_TIMEOUT_MS = 15_000;
/** undici's defaults. Stated, Node sets them on a plain socket once it is connected; Wine 8 refuses them before. */
const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelay: 60_000 };

export type Method = "GET" | "POST" | "PATCH" | "DELETE";

export interface Reply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Uint8Array;
}

/** Single HTTP exchanges with one deployment, over kept-alive connections. It follows no redirect. */
export class Wire {
  #dispatcher: Promise<Dispatcher> | undefined;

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

    const dispatcher = await (this.#dispatcher ??= this.#open());
    const exchange = dispatcher.request({
      origin: url,
      path: `/api/v2${path}`,
      method,
      headers,
      body: body instanceof Uint8Array ? body : JSON.stringify(body),
      headersTimeout: this.timeoutMs,
      bodyTimeout: this.timeoutMs,
      signal,
    });
    const response = await exchange;
    return { status: response.statusCode, headers: response.headers, body: await response.body.bytes() };
  }

  async close(): Promise<void> {
    const dispatcher = this.#dispatcher;
    this.#dispatcher = undefined;
    await (await dispatcher)?.destroy();
  }

  async #open(): Promise<Dispatcher> {
    // Loaded late: Terraform launches the provider several times, and most launches send nothing.
    const { EnvHttpProxyAgent } = await import("./undici.js");
    const { tls, proxy } = this.connection;
    return new EnvHttpProxyAgent({
      httpProxy: proxy?.url ?? "",
      httpsProxy: "",
      noProxy: "",
      // Many proxies allow CONNECT to port 443 only, so plain HTTP is forwarded instead.
      proxyTunnel: false,
      connect: { ...tls, ...KEEP_ALIVE, timeout: CONNECT_TIMEOUT_MS },
      proxyTls: { ca: tls?.ca, timeout: CONNECT_TIMEOUT_MS },
    });
  }
}
