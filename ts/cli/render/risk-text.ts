// Risks and impact as lines of text, which are safe to print.
import type { Diagnostic, Outcome, Risk } from "../../core/index.js";
import { wordsFor } from "../../core/words.js";
import type { AffectedWorkspace, Impact } from "../../engine/gate/impact.js";
import { counted, type Style, type StyledLine, visible } from "./terminal.js";

/** Best first, with the words for one workspace and for several. */
const OUTCOMES: Record<Outcome, { words: [string, string]; style: Style }> = {
  fine: { words: ["fine", "fine"], style: "dim" },
  unknown: { words: ["unknown", "unknown"], style: "cyan" },
  asks: { words: ["asks", "ask"], style: "yellow" },
  "may-lose-data": { words: ["may lose data", "may lose data"], style: "yellow" },
  "loses-data": { words: ["loses data", "lose data"], style: "red" },
  stuck: { words: ["stuck", "stuck"], style: "red" },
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
      { text: visible(`${label}${summary}${place} [${id}]`), style: OUTCOMES[outcome].style },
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

/** @param accepted The ids of those that are. Without it, nothing is said of accepting. */
export function riskLines(risks: readonly Risk[], accepted?: readonly string[]): StyledLine[] {
  return list(
    risks.map((risk) => ({ risk, notes: accepted && acceptance(risk, accepted.includes(risk.id)) })),
  );
}

/** Whether a diagnostic is the gate's word on risks that a report lists anyway. */
export function isOfListedHarm({ code }: Diagnostic): boolean {
  const harms = [...Object.keys(OUTCOMES), "value-lost"];
  return code === "risk-accepted" || harms.some((harm) => code === `workspace-${harm}`);
}

export function countOutcomes(workspaces: readonly AffectedWorkspace[]): Record<Outcome, number> {
  const count = (outcome: string) => [outcome, workspaces.filter((it) => it.outcome === outcome).length];
  return Object.fromEntries(Object.keys(OUTCOMES).map(count)) as Record<Outcome, number>;
}

/** Such as `214 workspaces: 171 fine, 31 ask, 12 stuck`. */
export function summarizeImpact(workspaces: readonly AffectedWorkspace[]): string {
  const counts = (Object.entries(countOutcomes(workspaces)) as [Outcome, number][]).filter(
    ([, count]) => count,
  );
  const parts = counts.map(([outcome, count]) => `${count} ${OUTCOMES[outcome].words[count === 1 ? 0 : 1]}`);
  return [counted(workspaces.length, "workspace"), parts.join(", ")].filter(Boolean).join(": ");
}

export function causeLines({ causes }: Impact, { names = false } = {}): StyledLine[] {
  const name = ({ owner, name, version, automaticUpdates, dormant }: AffectedWorkspace) =>
    [`- ${owner}/${name}, on ${version}`, automaticUpdates && "updates automatically", dormant && "dormant"]
      .filter(Boolean)
      .join(", ");
  return list(
    causes.map(({ risk, isAccepted, workspaces }) => {
      const automatic = workspaces.filter((it) => it.automaticUpdates).length;
      const note =
        automatic > 0 ? [`${automatic} of them ${automatic === 1 ? "has" : "have"} automatic updates.`] : [];
      const whom = names ? workspaces.map(name).sort() : note;
      return { risk, mark: String(workspaces.length), notes: [...acceptance(risk, isAccepted), ...whom] };
    }),
  );
}
