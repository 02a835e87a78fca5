import { RateLimit } from "./rate-limit.js";
import { noRoute, Refusal } from "./refusal.js";
import type { Answer, Call } from "./route.js";
import { aclRoutes } from "./routes/acl.js";
import { buildRoutes } from "./routes/builds.js";
import { deploymentRoutes } from "./routes/deployment.js";
import { fileRoutes } from "./routes/files.js";
import { parameterRoutes } from "./routes/parameters.js";
import { searchRoutes } from "./routes/search.js";
import { templateRoutes } from "./routes/templates.js";
import { versionRoutes } from "./routes/versions.js";
import { workspaceRoutes } from "./routes/workspaces.js";

export interface RateLimits {
  /**
   * Requests to one path in a window.
   * @default 512
   */
  api?: number;
  /**
   * Uploads in a window.
   * @default 12
   */
  files?: number;
  /**
   * A whole number of seconds that divides a minute.
   * @default 60000
   */
  windowMs?: number;
}

const MAX_JSON_BYTES = 4 * 1024 * 1024;

const ROUTES = Object.entries({
  ...deploymentRoutes,
  ...fileRoutes,
  ...templateRoutes,
  ...versionRoutes,
  ...aclRoutes,
  ...searchRoutes,
  ...workspaceRoutes,
  ...buildRoutes,
  ...parameterRoutes,
})
  .map(([key, handle]) => ({ key: key.split(" "), handle }))
  .map(({ key: [method, path = ""], handle }) => ({ method, path, handle }));

/** Coder's side of an exchange: its limits, then its routes. */
export class Api {
  readonly #limits?: { api: RateLimit; files: RateLimit };

  constructor(limits: RateLimits | false) {
    if (!limits) return;
    const { api = 512, files = 12, windowMs = 60_000 } = limits;
    this.#limits = { api: new RateLimit(api, windowMs), files: new RateLimit(files, windowMs) };
  }

  async answer(method: string, call: Call): Promise<Answer> {
    const headers = { "x-coder-build-version": `v${call.state.release}` };
    try {
      const isFile = call.url.pathname.startsWith("/api/v2/files");
      this.#limit(call, "api", headers);
      if (isFile && call.user()) this.#limit(call, "files", headers);
      if (!isFile && call.state.minor >= 37 && call.body.length > MAX_JSON_BYTES) {
        throw new Refusal(413, "Request body too large.");
      }
      const route = ROUTES.find((it) => it.method === method && call.matches(it.path));
      if (!route) throw noRoute();
      const answer = await route.handle(call);
      return { ...answer, headers: { ...headers, ...answer.headers } };
    } catch (error) {
      const refusal =
        error instanceof Refusal ? error : new Refusal(500, "The stand-in broke.", (error as Error).stack);
      const { status, message, detail, validations } = refusal;
      return { status, headers, body: { message, detail, validations } };
    }
  }

  /** Adds the limit's headers, and refuses the request if it is one too many. */
  #limit(call: Call, scope: "api" | "files", headers: Record<string, string>): void {
    const limit = this.#limits?.[scope];
    if (!limit) return;
    // Before 2.34 the general limit is counted by address.
    const user = scope === "files" || call.state.minor >= 34 ? call.caller : undefined;
    if (user && call.headers["x-coder-bypass-ratelimit"] === "true") {
      if (user.role === "owner") return;
      throw new Refusal(428, '"X-Coder-Bypass-Ratelimit" provided but user is not owner');
    }
    const verdict = limit.take(`${user?.id} ${call.url.pathname}`);
    Object.assign(headers, verdict.headers);
    if (verdict.allowed) return;
    const period = limit.windowMs === 60_000 ? "1m0s" : `${limit.windowMs / 1000}s`;
    throw new Refusal(
      429,
      `You've been rate limited for sending more than ${limit.limit} requests in ${period}.`,
    );
  }
}
