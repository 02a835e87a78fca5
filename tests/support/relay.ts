// Gives a real Coder the stand-in's request log and faults.
import type { Connection } from "../../ts/client/index.js";
import { type Method, Wire } from "../../ts/client/wire.js";
import { Front, type LoggedRequest } from "../../ts/sandbox/front.js";

export class Relay extends Front {
  readonly #wire: Wire;

  constructor(connection: Connection) {
    super();
    this.#wire = new Wire(connection, 60_000);
  }

  override async close() {
    await super.close();
    await this.#wire.close();
  }

  protected async answer({ method, path, query, body: json }: LoggedRequest, bytes: Buffer) {
    const sent = json ? JSON.parse(json) : bytes.length > 0 ? bytes : undefined;
    const { status, headers, body } = await this.#wire.send(method as Method, path.slice(7) + query, sent);
    const passed = Object.entries(headers).filter(([name]) =>
      /^(content-type|date|retry-after|x-)/.test(name),
    );
    return { status, headers: Object.fromEntries(passed) as Record<string, string>, body };
  }
}
