import { proxy } from "comlink";
import { useEffect, useState } from "preact/hooks";
import type { Contents, ContentsOptions, Diagnostic } from "../../core/api.js";
import type { Question, Tried } from "../../core/snapshots.js";
import type { Comparison } from "../comparison.js";
import type { Original } from "../model.js";
import { problemsOf, type Source } from "../source.js";
import type { Session } from "../session.js";
import type { Opened } from "../workers/core.js";
import type { Evaluator } from "./evaluation.js";
import type { Input } from "./inputs.js";
import { isServed } from "./live.js";
import { useJob } from "./parts/job.js";
import { inCoreWorker } from "./workers.js";

/** An open source. It is still being read while it has neither a template nor problems. */
export interface Entry extends Source, Pick<Opened, "original"> {
  options: ContentsOptions;
  /** For what the user opened in the page. */
  input?: Input;
  /** For what came from the command line: its place in the session. */
  served?: number;
}

function read(input: Input, options: ContentsOptions): Promise<Opened> {
  return inCoreWorker((core) => {
    if (input.kind === "archive") return core.openArchive(input.file, options);
    if (input.kind === "folder") return core.openFolder(proxy(input.list), options);
    return core.openFiles(input.files, options);
  });
}

/** The open sources: none, one, or two to compare. */
export function useEntries(session: Session | undefined) {
  const [entries, setEntries] = useState<Entry[]>([]);
  const [shownSession, setShownSession] = useState<Session>();

  useEffect(() => {
    if (!session) return;
    const served = session.sources.map((source, index) => ({ ...source, options: {}, served: index }));
    const isSame = shownSession?.sources.length === served.length;
    setEntries((open) => (isSame ? open.map((entry) => served[entry.served ?? -1] ?? entry) : served));
    setShownSession(session);
  }, [session]);

  const replace = (old: Entry, entry: Entry) =>
    setEntries((open) => open.map((other) => (other === old ? entry : other)));

  /** An entry that is replaced with the outcome of reading it, if it is still open by then. */
  const start = (input: Input, options: ContentsOptions = {}): Entry => {
    const pending = { label: input.label, input, options };
    read(input, options).then(
      (opened) => replace(pending, { ...pending, ...opened }),
      (error) => replace(pending, { ...pending, problems: problemsOf(error) }),
    );
    return pending;
  };

  return { entries, setEntries, replace, start, shownSession };
}

/** The contents as Coder would receive them, unless they came masked from the command line. */
export function packable({ original, template }: Entry): Contents | undefined {
  return (
    original?.contents ?? (template?.files.every(({ shown }) => shown === "intact") ? template : undefined)
  );
}

/** Whether the page knows all that a comparison needs. A masked secret could differ unseen. */
export function isComparable({ served, template }: Entry): boolean {
  return served === undefined || !template?.hasSecrets;
}

/** A served entry stands in for its own original. That is right when nothing in it is masked. */
function originalOf({ original, template }: Entry): Original | undefined {
  if (original || !template) return original;
  const { stored, variables, modules, reset, maxArchiveBytes } = template;
  const given = variables.flatMap(({ name, value, origin }) =>
    origin === "given" && value !== null ? [[name, value] as const] : [],
  );
  return { contents: template, given: Object.fromEntries(given), reset, stored, modules, maxArchiveBytes };
}

/** @param session If the entries are just its sources, which may be those of a review's `template`. */
export function evaluatorOf(entries: Entry[], session?: Session, template?: string): Evaluator {
  const [after, before] = entries.map(originalOf).toReversed();
  const sides = { before, after: after!, classicParameterFlow: session?.classicParameterFlow };
  const isHere = entries.every(isComparable);
  const asksServer = isServed && !!session && !isHere;
  const askServer = async (question: Question) => {
    const reply = await fetch("try", { method: "POST", body: JSON.stringify({ ...question, template }) });
    return (await reply.json()) as Tried;
  };
  // A version in Coder keeps its answers when another is activated.
  const names = entries.map(({ label }) => label.split("@")[0]);
  return {
    subject: names.sort().join(),
    hasValues: isHere || asksServer,
    ask: asksServer ? askServer : (question) => inCoreWorker((core) => core.tryWorkspace(sides, question)),
  };
}

export type Compared = Comparison | { problems: readonly Diagnostic[] };

/** The comparison of two entries, once both are read and it is worked out. */
export function useComparison([first, second]: Entry[], session: Session | undefined): Compared | undefined {
  const report = first?.served === 0 && second?.served === 1 ? session?.report : undefined;
  const { current } = useJob(() => {
    const [before, after] = [first && originalOf(first), second && originalOf(second)];
    if (report || !before || !after) return undefined;
    return inCoreWorker((core) => core.compare(before, after)).catch((it) => ({ problems: problemsOf(it) }));
  }, [first, second]);
  return report && first?.template && second?.template
    ? { report, before: first.template, after: second.template }
    : current;
}
