import type { Diagnostic } from "../core/diagnostics.js";
import { compare } from "./comparison.js";
import { templateOf, type Original } from "./model.js";
import type { Session } from "./session.js";
import type { Source } from "./source.js";

/** A source as the command line read it, secrets and all. */
export interface Reading extends Omit<Source, "template"> {
  original?: Original;
}

export function sessionOf(readings: Reading[]): Session {
  const [first, second] = readings.map(({ original }) => original);
  const { diff, before, after } =
    first && second ? compare(first, second) : ({} as Partial<ReturnType<typeof compare>>);
  // Half of a pair is not shown: the other half may be what calls a value sensitive.
  const templates = readings.length === 1 ? [first && templateOf(first)] : [before, after];
  return {
    sources: readings.map(({ label, problems, isWatched }, at) => ({
      label,
      problems,
      isWatched,
      template: templates[at],
    })),
    diff,
  };
}

/** Gives the last source the problems that a command has found, with all that it knows of Coder. */
export function withProblems(session: Session, problems: Diagnostic[]): Session {
  const sources = session.sources.map((source, at, all) =>
    at === all.length - 1 && source.template
      ? { ...source, template: { ...source.template, problems } }
      : source,
  );
  return { ...session, sources };
}

/** Equal for as long as nothing that the page shows has changed. */
export function fingerprint(readings: Reading[]): string {
  return JSON.stringify(
    readings.map(({ label, original, problems }) => {
      if (!original) return problems;
      const { format, contentHash, valueFiles, excluded, diagnostics } = original.contents;
      return [
        label,
        original.given,
        format,
        contentHash,
        valueFiles.map(({ sha256 }) => sha256),
        excluded,
        diagnostics,
      ];
    }),
  );
}
