import { compare } from "./comparison.js";
import { templateOf, type Original } from "./model.js";
import type { Session } from "./session.js";
import { problemsOf, type Source } from "./source.js";

/** A source as the command line read it, secrets and all. */
export interface Reading extends Omit<Source, "template"> {
  original?: Original;
}

export function sessionOf(readings: Reading[]): Session {
  const [first, second] = readings;
  if (first?.original && second?.original) {
    const { diff, before, after } = compare(first.original, second.original);
    const sources = [
      { label: first.label, template: before },
      { label: second.label, template: after },
    ];
    return { sources, diff };
  }
  // Half of a pair is not shown: the other half may be what calls a value sensitive.
  const shown = (original?: Original) => (original && !second ? templateOf(original) : undefined);
  return {
    sources: readings.map(({ label, original, problems }) => ({
      label,
      problems,
      template: shown(original),
    })),
  };
}

function fingerprint(readings: Reading[]): string {
  return JSON.stringify(
    readings.map(({ original, problems }) => {
      if (!original) return problems;
      const { format, contentHash, valueFiles, excluded, diagnostics } = original.contents;
      return [format, contentHash, valueFiles.map(({ sha256 }) => sha256), excluded, diagnostics];
    }),
  );
}

/**
 * Gives a function that reads again each source that has a way to, and returns the session: the same
 * object for as long as nothing changed. A source that breaks is reported in the session.
 */
export function follow(first: Reading[], rereaders: ((() => Promise<Reading>) | undefined)[]) {
  let last = { fingerprint: fingerprint(first), session: sessionOf(first) };
  return async (): Promise<Session> => {
    const readings = await Promise.all(
      first.map(async (reading, index) => {
        const failed = (error: unknown) => ({ label: reading.label, problems: problemsOf(error) });
        return (await rereaders[index]?.().catch(failed)) ?? reading;
      }),
    );
    const now = fingerprint(readings);
    if (now !== last.fingerprint) last = { fingerprint: now, session: sessionOf(readings) };
    return last.session;
  };
}
