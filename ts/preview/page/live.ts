import { useEffect, useState } from "preact/hooks";
import { decodeSession, type Session } from "../session.js";

/** Empty on a static host, `"live"` from the command's server, and the session itself in a report. */
const embedded = document.getElementById("session")?.textContent ?? "";
const isLive = embedded === '"live"';

export type Connection = "connecting" | "live" | "lost";

/** What the command line gave the page to show, if anything. */
export function useSession(): { session?: Session; connection?: Connection } {
  const [session, setSession] = useState(() => (embedded && !isLive ? decodeSession(embedded) : undefined));
  const [connection, setConnection] = useState<Connection | undefined>(isLive ? "connecting" : undefined);

  useEffect(() => {
    if (!isLive) return;
    const events = new EventSource("events");
    events.onerror = () => setConnection("lost");
    events.onmessage = ({ data }: MessageEvent<string>) => {
      setSession(decodeSession(data));
      setConnection("live");
    };
    return () => events.close();
  }, []);

  return { session, connection };
}
