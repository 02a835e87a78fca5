import type { Diff } from "../core/api.js";
import type { Source } from "./source.js";

/** What the command line hands to the page. It holds no secret value. */
export interface Session {
  sources: Source[];
  /** Of two sources that could both be read. */
  diff?: Diff;
}

/** JSON on one line and without `<`, so that it can stand in an event and in a script element. */
export function encodeSession(session: Session): string {
  const json = JSON.stringify(session, function (this: Record<string, unknown>, key, value: unknown) {
    const bytes = this[key];
    return bytes instanceof Uint8Array ? { $base64: Buffer.from(bytes).toString("base64") } : value;
  });
  return json.replaceAll("<", "\\u003c");
}

export function decodeSession(json: string): Session {
  return JSON.parse(json, (_key, value: { $base64?: string } | null) =>
    value?.$base64 === undefined ? value : Uint8Array.from(atob(value.$base64), (byte) => byte.charCodeAt(0)),
  ) as Session;
}
