import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { failure } from "../core/diagnostics.js";
import { type Question, tryWorkspace } from "../core/snapshots.js";
import { livePage } from "./document.js";
import type { Feed } from "./feed.js";

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/**
 * Another site can point its own name at 127.0.0.1, or make the browser call this address. The
 * first shows in Host, the second in Origin.
 */
function isFromOwnOrigin({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const own = ["127.0.0.1", "localhost"].some((name) => host === `${name}:${socket.localPort}`);
  return own && (origin === undefined || origin === `http://${host}`);
}

/** The page has only masks of the secrets, so it asks here. Its answers may be masked too, and are in the body. */
async function tryFor(request: IncomingMessage, { last }: Feed): Promise<string> {
  const { template = "", ...question } = (await json(request)) as Question & { template?: string };
  return JSON.stringify(tryWorkspace(last!.sides.get(template)!, question));
}

/** Serves the page on loopback until the process ends, and gives its URL. Port 0 takes any that is free. */
export async function servePreview(feeds: Record<"session" | "fleet", Feed>, port: number): Promise<string> {
  const page = livePage();

  const server = createServer((request, response) => {
    const start = (status: number, type: string) =>
      response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` });
    const path = request.url?.split("?")[0];
    if (!isFromOwnOrigin(request)) {
      start(403, "text/plain").end("The preview answers only at the address that it printed.\n");
    } else if (request.method === "POST" && path === "/try") {
      tryFor(request, feeds.session).then(
        (trial) => start(200, "application/json").end(trial),
        () => start(400, "text/plain").end("That cannot be tried.\n"),
      );
    } else if (request.method !== "GET" && request.method !== "HEAD") {
      response.setHeader("allow", "GET, HEAD");
      start(405, "text/plain").end("Method not allowed.\n");
    } else if (path === "/") {
      start(200, "text/html").end(page);
    } else if (path === "/session" || path === "/fleet") {
      (path === "/fleet" ? feeds.fleet : feeds.session).current().then(
        ({ json, tag }) => {
          response.setHeader("etag", tag);
          start(request.headers["if-none-match"] === tag ? 304 : 200, "application/json").end(json);
        },
        () => start(503, "text/plain").end("The sources cannot be read.\n"),
      );
    } else {
      start(404, "text/plain").end("Not found.\n");
    }
  });

  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: Error) => {
    throw failure(
      "cannot-listen",
      `cannot listen on port ${port}`,
      `${error.message}\nChoose another --port.`,
    );
  });

  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
