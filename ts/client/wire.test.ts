import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { createCertificate } from "../provider/protocol/certificate.js";
import type { Connection } from "./connection.js";
import { explainSilence } from "./explain.js";
import { Wire } from "./wire.js";

const { certificate, key } = createCertificate();
const cert = certificate.toString();

async function listen(server) {
  const sockets: { destroy(): void }[] = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { port: server.address().port as number, sockets };
}

function join(socket, port: number, greeting: string | Buffer) {
  const upstream = connect(port, "127.0.0.1", () => socket.write(greeting));
  socket.pipe(upstream.on("error", () => {})).pipe(socket);
}

/** Sends writes, each of which gives the reply's text or else the error that a user would see. */
function writer(given: Omit<Connection, "token">, timeoutMs = 60_000) {
  const connection = { ...given, token: "token" };
  const wire = new Wire(connection, timeoutMs);
  onTestFinished(() => wire.close());
  const attempt = { connection, action: "write", method: "POST", path: "/it", writes: true } as const;
  const write = (signal?: AbortSignal) =>
    wire.send("POST", "/it", { a: 1 }, signal).then(
      ({ body }) => Buffer.from(body).toString(),
      (cause) => explainSilence(attempt, cause),
    );
  return { wire, write };
}

const echo: RequestListener = (request, response) => response.end(request.url);

test("keeps one connection for requests in a row, and sends a header as UTF-8", async () => {
  const { port, sockets } = await listen(
    createServer((request, response) => response.end(Buffer.from(String(request.headers.team), "latin1"))),
  );
  const { write } = writer({ url: `http://127.0.0.1:${port}`, headers: { team: "équipe" } });
  expect([await write(), await write()]).toEqual(["équipe", "équipe"]);
  expect(sockets).toHaveLength(1);
});

test("shows a client certificate, directly and through a tunnel that it keeps", async () => {
  const coder = await listen(createSecureServer({ cert, key, ca: cert, requestCert: true }, echo));
  const logins: unknown[] = [];
  const proxy = await listen(
    createServer().on("connect", (request, socket) => {
      logins.push(request.headers["proxy-authorization"]);
      join(socket, coder.port, "HTTP/1.1 200 OK\r\n\r\n");
    }),
  );
  for (const route of [undefined, { url: `http://a:b@127.0.0.1:${proxy.port}` }]) {
    const { write } = writer({
      url: `https://localhost:${coder.port}`,
      tls: { ca: cert, cert, key },
      proxy: route,
    });
    expect([await write(), await write()]).toEqual(["/api/v2/it", "/api/v2/it"]);
  }
  expect(logins).toEqual([`Basic ${btoa("a:b")}`]);
  expect([coder.sockets.length, proxy.sockets.length]).toEqual([2, 1]);
});

test("has a proxy forward plain HTTP, with its credentials", async () => {
  const { port } = await listen(
    createServer((request, response) =>
      response.end(`${request.url} ${request.headers["proxy-authorization"]}`),
    ),
  );
  const { write } = writer({
    url: "http://coder.invalid",
    proxy: { url: `http://a:b%40@127.0.0.1:${port}` },
  });
  const seen = `http://coder.invalid/api/v2/it Basic ${btoa("a:b@")}`;
  expect([await write(), await write()]).toEqual([seen, seen]);
});

test("leaves a host's name to a SOCKS proxy", async () => {
  const coder = await listen(createServer(echo));
  const asked: string[] = [];
  const proxy = await listen(
    createTcpServer(async (socket) => {
      await once(socket, "data");
      socket.write(Buffer.of(5, 0));
      const [request] = await once(socket, "data");
      asked.push(request.subarray(5, -2).toString());
      join(socket, coder.port, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    }),
  );
  const { write } = writer({
    url: "http://coder.invalid",
    proxy: { url: `socks5://127.0.0.1:${proxy.port}` },
  });
  expect([await write(), await write()]).toEqual(["/api/v2/it", "/api/v2/it"]);
  expect(asked).toEqual(["coder.invalid"]);
});

test.for([
  [407, false],
  [502, true],
])("knows that nothing was written when a proxy refuses a tunnel with %i", async ([status, mayPass]) => {
  const { port } = await listen(
    createServer().on("connect", (_, socket) => socket.end(`HTTP/1.1 ${status} No\r\n\r\n`)),
  );
  const { write } = writer({ url: "https://coder.invalid", proxy: { url: `http://127.0.0.1:${port}` } });
  expect(await write()).toMatchObject({ code: "coder-unreachable", mayHaveActed: false, mayPass });
});

test("knows that nothing was written when the connection ends before its handshake", async () => {
  const { port } = await listen(createTcpServer((socket) => socket.destroy()));
  const { write } = writer({ url: `https://127.0.0.1:${port}` });
  expect(await write()).toMatchObject({ code: "coder-unreachable", mayHaveActed: false, mayPass: true });
});

test("gives up on a silent proxy, sooner on an interrupt, and leaves it no connection", async () => {
  const { port, sockets } = await listen(createTcpServer((socket) => socket.resume()));
  const { wire, write } = writer({
    url: "https://coder.invalid",
    proxy: { url: `http://127.0.0.1:${port}` },
  });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const interrupt = new AbortController();
  const [patient, interrupted] = [write(), write(interrupt.signal)];
  await vi.waitUntil(() => sockets.length === 2);
  interrupt.abort();
  expect(await interrupted).toBeInstanceOf(Error);
  vi.advanceTimersByTime(15_000);
  expect(await patient).toMatchObject({ code: "coder-unreachable", mayHaveActed: false });
  await wire.close();
  await Promise.all(sockets.map((socket) => once(socket as never, "close")));
});

test.for<[string, RequestListener]>([
  ["broke", (request, response) => response.write("half", () => request.socket.destroy())],
  ["did not answer in time", (_, response) => response.write("half")],
])("does not take half a reply for a whole one: %s", async ([words, listener]) => {
  const { port } = await listen(createServer(listener));
  const error = await writer({ url: `http://127.0.0.1:${port}` }, words === "broke" ? 60_000 : 50).write();
  expect(error).toMatchObject({ message: expect.stringContaining(words), mayHaveActed: true });
});
