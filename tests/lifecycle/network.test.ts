import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createCertificate } from "../../ts/provider/protocol/certificate.js";
import { live, open } from "./project.js";

test("a deploy goes through HTTPS_PROXY to a gateway with a private CA, a header and no websockets", async (context) => {
  const project = await open(context, { standIn: {} });
  const listen = async (server) => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    context.onTestFinished(() => void server.close().closeAllConnections());
    return (server.address() as AddressInfo).port;
  };
  const { certificate, key } = createCertificate();
  const gateway = createSecureServer({ cert: certificate.toString(), key }, (request, response) => {
    if (request.headers["x-gateway-key"] !== "open sesame") return response.writeHead(403).end("Forbidden");
    const { method, headers } = request;
    request.pipe(
      forward(project.coder.url + request.url, { method, headers }, (reply) => {
        reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
      }),
    );
  }).on("upgrade", (_, socket) => socket.destroy());
  const port = await listen(gateway);

  const tunnels = new Set<string>();
  const proxy = createServer().on("connect", (request, socket) => {
    tunnels.add(request.url!);
    const upstream = connect(port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    socket.pipe(upstream).pipe(socket);
    for (const end of [socket, upstream]) end.on("error", () => (socket.destroy(), upstream.destroy()));
  });

  const { stack } = project;
  // Without the dot, the name would never be proxied.
  const provider = {
    codercdk: { url: `https://localhost.:${port}`, headers: { "X-Gateway-Key": "open sesame" } },
  };
  stack.env.CODER_URL = provider.codercdk.url;
  stack.env.HTTPS_PROXY = `http://127.0.0.1:${await listen(proxy)}`;
  await project.declare({ versions: [live("a")] }, { provider });
  expect((await stack.plan()).output).toMatch(/Error: .*certificate/i);

  stack.writeFiles({ "ca.pem": certificate.toString() });
  stack.env.CODER_CLIENT_TLS_CA_FILE = join(stack.directory, "ca.pem");
  await project.deploy({ versions: [live("a")] }, { provider });
  expect([...tunnels]).toEqual([`localhost.:${port}`]);
  expect(await project.versions()).toHaveLength(1);
});
