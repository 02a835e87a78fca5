import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import { noRoute, Refusal } from "./refusal.js";
import type { Call } from "./route.js";
import { logsAfter } from "./routes/versions.js";

const sockets = new WebSocketServer({ noServer: true, clientTracking: false });

/** Serves a build's log over a websocket, which is how Coder's own clients follow it. Gives the status. */
export function streamLogs(call: Call, request: IncomingMessage, socket: Duplex, head: Buffer): number {
  try {
    if (!call.matches("/templateversions/:version/logs")) throw noRoute();
    const { job } = call.version();
    let sent = job.logs.length - logsAfter(call).length;
    sockets.handleUpgrade(request, socket, head, (stream) => {
      const flush = () => {
        for (const entry of job.logs.slice(sent)) stream.send(JSON.stringify(entry));
        sent = job.logs.length;
        if (job.completedAt) stream.close(1000, "done");
      };
      call.provisioners.progress.on(job.id, flush);
      stream.on("close", () => call.provisioners.progress.off(job.id, flush));
      stream.on("error", () => stream.terminate());
      flush();
    });
    return 101;
  } catch (error) {
    const status = error instanceof Refusal ? error.status : 500;
    socket.end(`HTTP/1.1 ${status} Refused\r\nconnection: close\r\n\r\n`);
    return status;
  }
}
