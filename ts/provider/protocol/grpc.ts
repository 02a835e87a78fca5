// gRPC's unary calls, which are all that Terraform needs of a provider. A gRPC library brings a client,
// load balancers and resolvers too, and loading those at each launch slows a small plan; bench/entry-points.ts says by how much.
// https://github.com/grpc/grpc/blob/master/doc/PROTOCOL-HTTP2.md
import { createServer, type Http2Server, type ServerHttp2Stream } from "node:http2";

/** Takes and gives one encoded message. */
export type Method = (request: Buffer) => Promise<Uint8Array>;

const [OK, UNKNOWN_ERROR, UNIMPLEMENTED] = [0, 2, 12];
const HEADERS = { ":status": 200, "content-type": "application/grpc" };
/** Before a message stand a flag for compression, which Terraform does not use, and its length. */
const PREFIX_BYTES = 5;
/** In megabytes. Past it Node refuses further calls, and Terraform is the only caller. */
const SESSION_MEMORY = 4096;

/** Serves the methods, each under its path, on the sockets that it is handed as `connection` events. */
export function grpcServer(methods: ReadonlyMap<string, Method>): Http2Server {
  return createServer({ maxSessionMemory: SESSION_MEMORY }).on("stream", (stream, headers) => {
    // Terraform has given up on the call, or is gone.
    stream.on("error", () => {});
    const method = methods.get(headers[":path"] ?? "");
    // At once, since the request of a streaming call never ends.
    if (!method) return refuse(stream, UNIMPLEMENTED, "The provider has no such method.");

    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => chunks.push(chunk));
    stream.on("end", () => {
      const request = Buffer.concat(chunks);
      const isWhole =
        request.length >= PREFIX_BYTES && request.readUInt32BE(1) === request.length - PREFIX_BYTES;
      if (!isWhole) return refuse(stream, UNKNOWN_ERROR, "The request is not one whole message.");
      method(request.subarray(PREFIX_BYTES)).then(
        (reply) => answer(stream, reply),
        (error: unknown) => refuse(stream, UNKNOWN_ERROR, String(error)),
      );
    });
  });
}

function answer(stream: ServerHttp2Stream, reply: Uint8Array): void {
  if (stream.closed || stream.destroyed) return;
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32BE(reply.length, 1);
  stream.respond(HEADERS, { waitForTrailers: true });
  stream.once("wantTrailers", () => stream.sendTrailers({ "grpc-status": OK }));
  stream.end(Buffer.concat([prefix, reply]));
}

function refuse(stream: ServerHttp2Stream, status: number, message: string): void {
  if (stream.closed || stream.destroyed) return;
  stream.respond(
    { ...HEADERS, "grpc-status": status, "grpc-message": encodeURI(message) },
    { endStream: true },
  );
}
