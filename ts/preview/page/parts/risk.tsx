import type { Outcome, Risk } from "../../../core/api.js";
import type { Cause } from "../../../report/result.js";
import { Chip } from "./chip.js";
import { Message } from "./message.js";
import { Place } from "./place.js";
import { Visible } from "./visible.js";

export function OutcomeChip({ outcome, prefix = "" }: { outcome: Outcome; prefix?: string }) {
  return <Chip tone={`outcome-${outcome}`} text={prefix + outcome.replaceAll("-", " ")} />;
}

interface RiskProps {
  risk: Risk & Partial<Cause>;
  /** Whom it hits, in a command's words. */
  effect?: string;
  /** It stands at its line, which it need not name. */
  isInline?: boolean;
}

/** A risk with its way out, of which a block to paste is set apart. */
export function RiskView({ risk, effect, isInline }: RiskProps) {
  const { accept, accepted, count, outcome, summary, detail, location, gone, removedAt } = risk;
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
      {effect && (
        <p class="effect">
          <Visible text={`${effect}.`} />
        </p>
      )}
      <p>
        <Message text={advice} />
      </p>
      {block.length > 0 && (
        <pre>
          <Visible text={block.map((line) => line.slice(2)).join("\n")} />
        </pre>
      )}
      <p class="quiet">
        {place && !isInline && <Place location={place} side={gone || removedAt ? "before" : "after"} />}
        {accepted ? <strong>Accepted: </strong> : "To accept it: "}
        <code>
          <Visible text={accept} />
        </code>
      </p>
    </div>
  );
}
