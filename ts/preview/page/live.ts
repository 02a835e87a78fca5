import { useEffect, useState } from "preact/hooks";
import { decodeSession, type Session } from "../session.js";

/** Empty on a static host, `"live"` from the command's server, and the session itself in a report. */
const embedded = document.getElementById("session")?.textContent ?? "";
const isLive = embedded === '"live"';
const PAUSE_MS = 400;

export type Connection = "connecting" | "live" | "lost";

/** What the command line gave the page to show, if anything. It goes on asking while the command is away. */
export function useSession(): { session?: Session; connection?: Connection } {
  const [session, setSession] = useState(() => (embedded && !isLive ? decodeSession(embedded) : undefined));
  const [connection, setConnection] = useState<Connection | undefined>(isLive ? "connecting" : undefined);

  useEffect(() => {
    let tag = "";
    const ask = async () => {
      const reply = await fetch("session", { headers: { "if-none-match": tag } });
      if (reply.ok) setSession(decodeSession(await reply.text()));
      tag = reply.headers.get("etag") ?? "";
      return tag ? "live" : "lost";
    };
    const follow = () =>
      void ask()
        .catch(() => "lost" as const)
        .then((state) => {
          setConnection(state);
          setTimeout(follow, PAUSE_MS);
        });
    if (isLive) follow();
  }, []);

  return { session, connection };
}
