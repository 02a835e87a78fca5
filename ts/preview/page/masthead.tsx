import type { ComponentChildren } from "preact";
import { useContext, useEffect } from "preact/hooks";
import { ConnectionContext } from "./live.js";
import { Chip } from "./parts/chip.js";
import { Icon } from "./parts/icon.js";
import { useRoute } from "./route.js";

export function useTitle(subject: string): void {
  useEffect(() => void (document.title = `${subject && `${subject} · `}Template preview`), [subject]);
}

/** @param isWatching Whether what is shown follows its source. */
export function Masthead({ isWatching, children }: { isWatching: boolean; children?: ComponentChildren }) {
  const connection = useContext(ConnectionContext);
  const isFleet = useRoute().page === "fleet";
  return (
    <header class="masthead">
      <Icon name="archive" />
      <h1>
        Template preview <span class="quiet">cdktf-coder</span>
      </h1>
      <span role="status">
        {connection === "live" && isWatching && <Chip tone="status-added" text="Live" />}
        {connection === "lost" && <Chip tone="warning" text="Disconnected" />}
      </span>
      <span class="spacer" />
      {connection && <a href={isFleet ? "#" : "#page=fleet"}>{isFleet ? "Preview" : "Fleet"}</a>}
      {children}
    </header>
  );
}
