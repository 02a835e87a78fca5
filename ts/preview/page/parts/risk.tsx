import type { Outcome, Risk } from "../../../core/api.js";
import { lineOf } from "../../../report/harms.js";
import type { Cause } from "../../../report/result.js";
import { describeOutcome } from "../../../report/words.js";
import { Chip } from "./chip.js";
import { Message } from "./message.js";
import { Place } from "./place.js";
import { Visible } from "./visible.js";

export function OutcomeChip({ outcome, count }: { outcome: Outcome; count?: number }) {
  return <Chip tone={`outcome-${outcome}`} text={describeOutcome(outcome, count)} />;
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
  const { accept, accepted, addedAcceptance, count, outcome, summary, detail } = risk;
  const { location, isGone } = lineOf(risk);
  const [advice = "", ...block] = detail.split("\n");
  return (
    <div class={`risk outcome-${outcome}`}>
      <p>
        <OutcomeChip outcome={outcome} count={count} />{" "}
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
        {location && !isInline && <Place location={location} side={isGone ? "before" : "after"} />}
        {accepted ? <strong>Accepted{addedAcceptance && " by this change"}: </strong> : "To accept it: "}
        <code>
          <Visible text={addedAcceptance ?? accept} />
        </code>
      </p>
    </div>
  );
}
