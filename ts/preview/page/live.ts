import { createContext } from "preact";
import { useEffect, useState } from "preact/hooks";
import { decodeSession, type Session } from "../session.js";

/** Empty on a static host, `"live"` from the command's server, and the session itself in a report. */
const embedded = document.getElementById("session")?.textContent ?? "";
export const isServed = embedded === '"live"';
const saved = embedded && !isServed ? decodeSession(embedded) : undefined;
const PAUSE_MS = 400;

/** `partial` is when the command answers, and Coder does not. */
export type Connection = "connecting" | "live" | "partial" | "lost";

/** Undefined for a page that is not served. */
export const ConnectionContext = createContext<Connection | undefined>(undefined);

/** What the command line gave the page to show, if anything. It goes on asking while the command is away. */
export function useSession(path: "session" | "fleet"): { session?: Session; connection?: Connection } {
  const [session, setSession] = useState(saved);
  const [connection, setConnection] = useState<Connection | undefined>(isServed ? "connecting" : undefined);

  useEffect(() => {
    let [tag, isWanted] = ["", isServed];
    const ask = async () => {
      const reply = await fetch(path, { headers: { "if-none-match": tag } });
      if (reply.ok) setSession(decodeSession(await reply.text()));
      tag = reply.headers.get("etag") ?? "";
      return tag ? "live" : "lost";
    };
    const follow = async () => {
      while (isWanted) {
        setConnection(await ask().catch(() => "lost" as const));
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      }
    };
    void follow();
    return () => void (isWanted = false);
  }, []);

  return { session, connection: connection === "live" && session?.coder?.problem ? "partial" : connection };
}
