import type { Sides } from "../core/snapshots.js";
import type { Strictness } from "../core/strictness.js";
import { type Original, templateAlone, templateOf } from "./model.js";
import type { Session } from "./session.js";
import type { Source } from "./source.js";

/** A source as the command line read it, secrets and all. */
export interface Reading extends Omit<Source, "template"> {
  original?: Original;
}

/** What a command says of the sources. */
export type Answer = Pick<Session, "report" | "impact" | "classicParameterFlow">;

export interface Showing {
  session: Session;
  /** What it was made from, by the id of a review's template, or else under `""`. It never reaches the page. */
  sides: Map<string, Sides>;
}

export function showingOf(readings: Reading[], answer: Answer, strictness: Strictness): Showing {
  const { report, classicParameterFlow } = answer;
  const [after, before] = readings.map(({ original }) => original).toReversed();
  // Half of a pair is not shown: the other half may be what calls a value sensitive.
  if (!after || (readings.length > 1 && !before))
    return { session: { sources: readings.map((it) => shown(it)) }, sides: new Map() };
  const last = report
    ? { ...templateOf(after, before), problems: report.diagnostics }
    : templateAlone(after, before, strictness);
  const templates = before ? [templateOf(before, after), last] : [last];
  return {
    session: { sources: readings.map((it, at) => shown(it, templates[at])), ...answer },
    sides: new Map([["", { before, after, classicParameterFlow }]]),
  };
}

function shown({ label, problems, isWatched }: Reading, template?: Source["template"]): Source {
  return { label, problems, isWatched, template };
}
