// Small pieces of text that every view spells alike.
import type { Outcome } from "../core/api.js";
import type { Counts } from "./result.js";

/** What can move the cursor, start an escape sequence, or reorder the text around it. */
export const CONTROLS = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\t": "\\t", "\n": "\\n", "\r": "\\r" };

export function hex(character: string, digits: number): string {
  return character.charCodeAt(0).toString(16).padStart(digits, "0");
}

function spell(control: string): string {
  return SHORT_ESCAPES[control] ?? (control <= "\xff" ? `\\x${hex(control, 2)}` : `\\u${hex(control, 4)}`);
}

/** Text from a template or a server as one safe line, with its control characters spelled out. */
export function visible(text: string): string {
  return text.replace(CONTROLS, spell);
}

/** Like {@link visible}, but line feeds and tabs stay. */
export function visibleLines(text: string): string {
  return text.replace(CONTROLS, (control) => ("\n\t".includes(control) ? control : spell(control)));
}

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** A line that is safe to print, and how to colour it. */
export interface StyledLine {
  text: string;
  style?: Style;
}

/** A count with its noun, such as `1 file` or `3 files`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** Best first, with the words for one workspace and for several. */
const OUTCOME_WORDS: Record<Outcome, [string, string]> = {
  fine: ["fine", "fine"],
  unknown: ["unknown", "unknown"],
  asks: ["asks", "ask"],
  "may-lose-data": ["may lose data", "may lose data"],
  "loses-data": ["loses data", "lose data"],
  stuck: ["stuck", "stuck"],
};

const BEST_FIRST = Object.keys(OUTCOME_WORDS) as Outcome[];

export function countOutcomes(workspaces: readonly { outcome: Outcome }[]): Counts {
  const count = (outcome: Outcome) => [outcome, workspaces.filter((it) => it.outcome === outcome).length];
  return { total: workspaces.length, ...Object.fromEntries(BEST_FIRST.map(count)) } as Counts;
}

/** Such as `3 lose data`. Without a count it is said of one workspace. */
export function describeOutcome(outcome: Outcome, count?: number): string {
  return count === undefined ? OUTCOME_WORDS[outcome][0] : counted(count, ...OUTCOME_WORDS[outcome]);
}

/** Such as `214 workspaces: 171 fine, 31 ask, 12 stuck`. */
export function summarizeCounts(counts: Counts): string {
  const parts = BEST_FIRST.filter((it) => counts[it] > 0).map((it) => describeOutcome(it, counts[it]));
  return [counted(counts.total, "workspace"), parts.join(", ")].filter(Boolean).join(": ");
}
