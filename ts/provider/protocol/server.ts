// The process around the protocol: handshake and transport.
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer, type Server as Listener, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { createCertificate } from "./certificate.js";
import { grpcServer, type Method } from "./grpc.js";
import type { Handlers } from "./handlers.js";
import { Lifetime } from "./lifetime.js";
import { type MessageFns, ProviderDefinition } from "./plugin.generated.js";
import { describe } from "./schemas.js";
import type { Schemas } from "./types.js";

/** The longest socket path that macOS takes; Linux takes a little more. */
const MAX_SOCKET_PATH_BYTES = 103;

type Handler = (request: unknown) => unknown;

/** Called at the first call that is not for the schemas. One launch of each run has no such call. */
type Load = (lifetime: Lifetime) => Promise<Handlers>;

/** Serves a provider to the Terraform that started this process, and exits when that is done. */
export async function serve(schemas: Schemas, load: Load): Promise<void> {
  if (!process.env.TF_PLUGIN_MAGIC_COOKIE) {
    console.error("This is a Terraform provider. Terraform starts it; there is no need to run it by hand.");
    process.exit(1);
  }

  const methods = methodsOf(schemas, load, new Lifetime());
  // Terraform waits two seconds for a provider that lingers, and needs no reply.
  methods.set("/plugin.GRPCController/Shutdown", () => process.exit(0));

  const server = grpcServer(methods);
  const { listener, announced } = listenerFor(process.env.PLUGIN_CLIENT_CERT, (socket) =>
    server.emit("connection", socket),
  );
  process.stdout.write(`1|6|${await listen(listener)}|grpc|${announced}\n`);
}

/** The provider's calls, by their paths. */
export function methodsOf(schemas: Schemas, load: Load, lifetime: Lifetime): Map<string, Method> {
  let handlers: Promise<Handlers> | undefined;
  const answer = async (key: string, request: unknown) => {
    if (key === "getProviderSchema") return describe(schemas);
    const handler = (await (handlers ??= load(lifetime)))[key as keyof Handlers] as Handler;
    return handler(request);
  };
  const methods = new Map<string, Method>();
  for (const [key, { name, requestType, responseType }] of Object.entries(ProviderDefinition.methods)) {
    const handle: Method = async (request) =>
      (responseType as MessageFns<unknown>).encode(await answer(key, requestType.decode(request))).finish();
    methods.set(`/${ProviderDefinition.fullName}/${name}`, (request) => lifetime.outlast(handle(request)));
  }
  return methods;
}

/** Mutual TLS with the holder of Terraform's certificate. It sends none under TF_DISABLE_PLUGIN_TLS. */
function listenerFor(clientCertificate: string | undefined, accept: (socket: Socket) => void) {
  if (!clientCertificate) return { listener: createServer({ noDelay: true }, accept), announced: "" };
  const terraform = new X509Certificate(clientCertificate);
  const { certificate, key } = createCertificate();
  // The certificate is compared, not trusted as a CA: for any CA, Node first parses all of its
  // built-in ones, which takes a quarter of a launch. The handshake proves that the peer holds the key.
  const listener = createTlsServer(
    {
      cert: certificate.toString(),
      key,
      ca: [],
      requestCert: true,
      rejectUnauthorized: false,
      ALPNProtocols: ["h2"],
      noDelay: true,
    },
    (socket) =>
      socket.getPeerX509Certificate()?.raw.equals(terraform.raw) ? accept(socket) : socket.destroy(),
  );
  // Terraform refuses padding.
  return { listener, announced: certificate.raw.toString("base64").replaceAll("=", "") };
}

/** Listens on a socket in a private folder or, where there can be none, on loopback. */
async function listen(listener: Listener): Promise<string> {
  try {
    if (process.platform === "win32") throw new Error("Terraform does not take a named pipe");
    const folder = mkdtempSync(join(tmpdir(), "codercdk-"));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    const path = join(folder, "grpc");
    if (Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES) {
      await once(listener.listen(path), "listening");
      return `unix|${path}`;
    }
  } catch {
    // This is Windows, or TMPDIR is missing, full or read-only.
  }
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return `tcp|127.0.0.1:${(listener.address() as AddressInfo).port}`;
}
