import type { Remote } from "comlink";
import { useEffect, useState } from "preact/hooks";
import type { TextWorker } from "../../workers/text.js";
import { inTextWorker } from "../workers.js";

/** What the text worker makes of `text`: `undefined` until it answers, and `null` if it cannot. */
export function useTextJob<T>(
  text: string,
  job: (api: Remote<TextWorker>) => Promise<T>,
): T | null | undefined {
  const [done, setDone] = useState<{ text: string; result: T | null }>();
  useEffect(() => {
    const controller = new AbortController();
    void inTextWorker(job, controller.signal).then((result) => {
      if (!controller.signal.aborted) setDone({ text, result });
    });
    return () => controller.abort();
  }, [text]);
  return done?.text === text ? done.result : undefined;
}
