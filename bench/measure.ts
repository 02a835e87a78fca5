// Timing and reporting.

export interface Figure {
  what: string;
  measured: string;
  target: string;
  /** Absent when there is nothing to judge it by. */
  met?: boolean;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/**
 * Each contender's median time in milliseconds. They take turns, so noise falls on all alike.
 *
 * @param prepare Comes before each turn, and is not timed.
 */
export async function race<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => unknown>,
  prepare?: (name: Name) => unknown,
): Promise<Record<Name, number>> {
  const runs = Object.entries<() => unknown>(contenders).map(([name, run]) => ({
    name,
    run,
    times: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { name, run, times } of runs) {
      await prepare?.(name as Name);
      const start = performance.now();
      await run();
      // The first round only warms up.
      if (round > 0) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

export function time(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
}

/** Our time beside another's, judged by their ratio if there is a `limit`. */
export function ratio(what: string, ours: number, other: number, otherName: string, limit?: number): Figure {
  return {
    what,
    measured: `${(ours / other).toFixed(2)}× (${time(ours)}; ${otherName} ${time(other)})`,
    target: limit ? `at most ${limit}×` : "",
    met: limit ? ours / other <= limit : undefined,
  };
}

export function atMost(what: string, value: number, limit: number, unit: string): Figure {
  const measured = `${Number(value.toFixed(value < 10 ? 2 : 0))} ${unit}`;
  return { what, measured, target: `at most ${limit} ${unit}`, met: value <= limit };
}
