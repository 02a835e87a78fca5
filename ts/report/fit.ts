// Chooses what to show of a list that is too long for its room.

/** So many are shown in full before any room goes to naming the others. */
const FIRST_IN_FULL = 10;

export interface Candidate {
  /** Groups take turns, so that one with many items crowds out no other. */
  group: string;
  full: string;
  short?: string;
}

export interface Fitted {
  full: string[];
  short: string[];
  omitted: number;
}

function byTurns(candidates: readonly Candidate[]): Candidate[] {
  const seen = new Map<string, number>();
  const turns = candidates.map((candidate) => {
    const turn = seen.get(candidate.group) ?? 0;
    seen.set(candidate.group, turn + 1);
    return { candidate, turn };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ candidate }) => candidate);
}

/** The texts keep their order, and together take no more than `room` characters. */
export function fit(candidates: readonly Candidate[], room: number): Fitted {
  const chosen = new Map<Candidate, "full" | "short">();
  const show = (candidate: Candidate, form: "full" | "short") => {
    const [text, earlier] = [candidate[form], chosen.get(candidate)];
    if (text === undefined || earlier === "full") return;
    const growth = text.length - (earlier ? candidate[earlier]!.length : 0);
    if (growth > room) return;
    room -= growth;
    chosen.set(candidate, form);
  };
  const queue = byTurns(candidates);
  for (const candidate of queue.slice(0, FIRST_IN_FULL)) show(candidate, "full");
  for (const candidate of queue) show(candidate, "short");
  for (const candidate of queue) show(candidate, "full");

  const texts = (form: "full" | "short") =>
    candidates.flatMap((it) => (chosen.get(it) === form ? it[form]! : []));
  return { full: texts("full"), short: texts("short"), omitted: candidates.length - chosen.size };
}
