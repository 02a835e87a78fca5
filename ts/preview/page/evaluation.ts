// What the core makes of the form's answers. Only masked templates go in, so no secret can come out.
import type { Remote } from "comlink";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Risk } from "../../core/api.js";
import type { Form } from "../../core/snapshots.js";
import type { Comparison } from "../comparison.js";
import type { Template } from "../model.js";
import type { CoreWorker } from "../workers/core.js";
import { replaceRoute, useRoute } from "./route.js";
import { snapshotOf } from "./sources.js";
import { inCoreWorker } from "./workers.js";

export type Answers = Record<string, string>;

export function useAnswers(): [Answers, (answers: Answers) => void] {
  const route = useRoute();
  const answers = useMemo(() => Object.fromEntries(new URLSearchParams(route.answers)), [route.answers]);
  return [answers, (next) => replaceRoute({ ...route, answers: new URLSearchParams(next).toString() })];
}

/** The last answer about `subject` stays until the next one comes, so that nothing flickers. */
function useCore<T>(
  subject: object,
  answers: Answers,
  job: (core: Remote<CoreWorker>) => Promise<T>,
): T | undefined {
  const [done, setDone] = useState<{ subject: object; result: T }>();
  useLayoutEffect(() => {
    let isWanted = true;
    void inCoreWorker(job).then((result) => isWanted && setDone({ subject, result }));
    return () => void (isWanted = false);
  }, [subject, answers]);
  return done?.subject === subject ? done.result : undefined;
}

export function useForm(template: Template): Form | undefined {
  const [answers] = useAnswers();
  return useCore(template, answers, (core) => core.fillForm(snapshotOf(template), answers));
}

/** Of one workspace on the earlier version, which has the answers. */
export function useOwnRisks({ diff, before, after }: Comparison): Risk[] | undefined {
  const [parameters] = useAnswers();
  return useCore(diff, parameters, (core) =>
    core.risksOf(snapshotOf(before), snapshotOf(after), { parameters }),
  );
}
