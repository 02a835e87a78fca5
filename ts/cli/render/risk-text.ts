// Risks and impact in columns, for `diff` and `impact`. The lines are safe to print.
import type { Diagnostic, Outcome, Risk } from "../../core/index.js";
import { wordsFor } from "../../core/words.js";
import type { Impact } from "../../engine/gate/impact.js";
import { describeWorkspace } from "../../engine/operations/review/report.js";
import { type Style, type StyledLine, visible } from "../../report/words.js";

const STYLES: Record<Outcome, Style> = {
  fine: "dim",
  unknown: "cyan",
  asks: "yellow",
  "may-lose-data": "yellow",
  "loses-data": "red",
  stuck: "red",
};

function widest(texts: string[]): number {
  return texts.reduce((width, { length }) => Math.max(width, length), 0);
}

/** Each risk under its outcome and `mark`, with its way out and then its `notes`. */
function list(items: { risk: Risk; mark?: string; notes?: string[] }[]): StyledLine[] {
  const [outcomes, marks] = [items.map(({ risk }) => risk.outcome), items.map(({ mark = "" }) => mark)];
  const widths = [widest(outcomes), widest(marks)] as const;
  return items.flatMap(({ risk: { id, outcome, summary, detail, location }, mark = "", notes = [] }) => {
    const label = `${outcome.padEnd(widths[0])}  ${mark && `${mark.padStart(widths[1])}  `}`;
    const place = location ? ` (${location.file}:${location.line ?? 1})` : "";
    return [
      { text: visible(`${label}${summary}${place} [${id}]`), style: STYLES[outcome] },
      ...[...detail.split("\n"), ...notes].map((line) => ({
        text: " ".repeat(label.length) + visible(line),
      })),
    ];
  });
}

function acceptance({ outcome, accept }: Risk, isAccepted: boolean): string[] {
  if (isAccepted) return [`Accepted: ${accept}`];
  return outcome === "fine" ? [] : [wordsFor("howToAccept", accept)];
}

/** @param accepted The ids of those that are. */
export function riskLines(risks: readonly Risk[], accepted: readonly string[]): StyledLine[] {
  return list(risks.map((risk) => ({ risk, notes: acceptance(risk, accepted.includes(risk.id)) })));
}

/** Whether a diagnostic is the gate's word on risks that a report lists anyway. */
export function isOfListedHarm({ code }: Diagnostic): boolean {
  const harms = [...Object.keys(STYLES), "value-lost"];
  return code === "risk-accepted" || harms.some((harm) => code === `workspace-${harm}`);
}

export function causeLines({ causes }: Impact, { names = false } = {}): StyledLine[] {
  return list(
    causes.map(({ risk, isAccepted, workspaces }) => {
      const automatic = workspaces.filter((it) => it.automaticUpdates).length;
      const note =
        automatic > 0 ? [`${automatic} of them ${automatic === 1 ? "has" : "have"} automatic updates.`] : [];
      const whom = names ? workspaces.map((it) => `- ${describeWorkspace(it)}`).sort() : note;
      return { risk, mark: String(workspaces.length), notes: [...acceptance(risk, isAccepted), ...whom] };
    }),
  );
}
