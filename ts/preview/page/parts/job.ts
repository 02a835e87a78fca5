import { useLayoutEffect, useState } from "preact/hooks";

/**
 * Runs a job whenever its inputs change. `current` is its result for these inputs, once there is one, and
 * `last` stays until then.
 */
export function useJob<T>(job: (signal: AbortSignal) => Promise<T> | undefined, inputs: unknown[]) {
  const [done, setDone] = useState<{ inputs: unknown[]; result: T }>();
  useLayoutEffect(() => {
    const controller = new AbortController();
    void job(controller.signal)?.then((result) => controller.signal.aborted || setDone({ inputs, result }));
    return () => controller.abort();
  }, inputs);
  const isCurrent = done?.inputs.every((it, at) => it === inputs[at]);
  return { last: done?.result, current: isCurrent ? done?.result : undefined };
}
