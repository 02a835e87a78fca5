import type { ComponentChildren } from "preact";
import type { Connection } from "./live.js";
import { Icon } from "./parts/icon.js";

export function Masthead({ connection, children }: { connection?: Connection; children: ComponentChildren }) {
  return (
    <header class="masthead">
      <Icon name="archive" />
      <h1>
        Template preview <span class="quiet">cdktf-coder</span>
      </h1>
      <span role="status">
        {connection === "live" && (
          <span class="chip live" title="Changes on disk appear by themselves">
            Live
          </span>
        )}
        {connection === "lost" && (
          <span class="chip warning" title="The preview command has stopped">
            Disconnected
          </span>
        )}
      </span>
      <span class="spacer" />
      {children}
    </header>
  );
}
