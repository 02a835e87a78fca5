import type { FleetRollout } from "../../../report/fleet.js";
import { counted } from "../../../report/words.js";
import { Chip } from "../parts/chip.js";
import { Copy } from "../parts/copy.js";
import { Message } from "../parts/message.js";
import { Problems } from "../parts/problems.js";
import { Visible } from "../parts/visible.js";

/** A dry run. The page itself never writes to Coder. */
export function Rollout({
  rollout: { command, waves, parallel, left, diagnostics },
}: {
  rollout: FleetRollout;
}) {
  return (
    <>
      {parallel !== undefined && (
        <p class="quiet">
          {waves.length > 0
            ? `It would update at most ${parallel} at a time.`
            : "It would update no workspace now."}
        </p>
      )}
      {waves.length > 0 && (
        <ol class="waves" aria-label="Waves">
          {waves.map((size, at) => (
            <li>
              <small>Wave {at + 1}</small> {counted(size, "workspace")}
            </li>
          ))}
        </ol>
      )}
      {command && (
        <p class="command">
          <code>
            <Visible text={command} />
          </code>
          <Copy text={command} what="command" />
        </p>
      )}
      <ul class="left" aria-label="Left as they are">
        {left.map(({ result, reason, count }) => (
          <li>
            <Chip tone={result === "waiting" ? "" : "warning"} text={`${count} ${result}`} />{" "}
            <span>
              <Message text={reason} />
            </span>
          </li>
        ))}
      </ul>
      <Problems diagnostics={diagnostics} />
    </>
  );
}
