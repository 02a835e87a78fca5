import type { ComponentChildren } from "preact";
import type { Connection } from "./live.js";
import { Icon } from "./parts/icon.js";

interface MastheadProps {
  connection?: Connection;
  /** Whether what is shown follows its source. */
  isWatching: boolean;
  children?: ComponentChildren;
}

export function Masthead({ connection, isWatching, children }: MastheadProps) {
  return (
    <header class="masthead">
      <Icon name="archive" />
      <h1>
        Template preview <span class="quiet">cdktf-coder</span>
      </h1>
      <span role="status">
        {connection === "live" && isWatching && (
          <span class="chip live" title="Changes appear by themselves">
            Live
          </span>
        )}
        {connection === "lost" && (
          <span class="chip warning" title="The preview command has stopped, or cannot read its sources">
            Disconnected
          </span>
        )}
      </span>
      <span class="spacer" />
      {children}
    </header>
  );
}
