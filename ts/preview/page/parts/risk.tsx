import type { Outcome, Risk } from "../../../core/api.js";
import { RouteContext, useRoute } from "../route.js";
import { Message } from "./message.js";
import { Place } from "./place.js";
import { Visible } from "./visible.js";

export function OutcomeChip({ outcome, prefix = "" }: { outcome: Outcome; prefix?: string }) {
  return (
    <span class={`chip outcome-${outcome}`}>
      {prefix}
      {outcome.replaceAll("-", " ")}
    </span>
  );
}

interface RiskProps {
  risk: Risk;
  /** How many workspaces have it, if that is known. */
  count?: number;
  /** It stands at its line, which it need not name. */
  isInline?: boolean;
}

/** A risk with its way out, of which a block to paste is set apart. */
export function RiskView({
  risk: { accept, outcome, summary, detail, location, gone, removedAt },
  count,
  isInline,
}: RiskProps) {
  const route = useRoute();
  const place = removedAt ?? location;
  const [advice = "", ...block] = detail.split("\n");
  return (
    <div class={`risk outcome-${outcome}`}>
      <p>
        <OutcomeChip outcome={outcome} prefix={count === undefined ? "" : `${count} `} />{" "}
        <strong>
          <Visible text={summary} />
        </strong>
      </p>
      <p>
        <Message text={advice} />
      </p>
      {block.length > 0 && (
        <pre>
          <Visible text={block.map((line) => line.slice(2)).join("\n")} />
        </pre>
      )}
      <p class="quiet">
        {place && !isInline && (
          <RouteContext.Provider value={{ ...route, side: gone || removedAt ? "before" : undefined }}>
            <Place location={place} />{" "}
          </RouteContext.Provider>
        )}
        <code title="What to give to --accept or `accept`, if this is meant">
          <Visible text={accept} />
        </code>
      </p>
    </div>
  );
}
