// What the core makes of the form's answers. Only masked templates go in, so no secret can come out.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Risk } from "../../core/api.js";
import type { Comparison } from "../comparison.js";
import type { Template } from "../model.js";
import type { Answers, FilledForm } from "../workers/form.js";
import { currentRoute, replaceRoute, useRoute } from "./route.js";
import { snapshotOf } from "./sources.js";
import { inCoreWorker } from "./workers.js";

export type { Answers, FilledForm };

/** @param hidden The names of those that must stay out of the address. */
export type SetAnswers = (answers: Answers, hidden?: readonly string[]) => void;

/** What has been typed or chosen. It is in the address, but for masked fields, which last until a reload. */
export function useAnswers(): [Answers, SetAnswers] {
  const route = useRoute();
  const [unlisted, setUnlisted] = useState<Answers>({});
  const answers = useMemo(
    () => ({ ...Object.fromEntries(new URLSearchParams(route.answers)), ...unlisted }),
    [route.answers, unlisted],
  );
  const setAnswers: SetAnswers = (next, hidden = []) => {
    const pairs = Object.entries(next);
    const isHidden = ([name]: [string, string]) => hidden.includes(name) || Object.hasOwn(unlisted, name);
    setUnlisted(Object.fromEntries(pairs.filter(isHidden)));
    const listed = new URLSearchParams(pairs.filter((pair) => !isHidden(pair)));
    replaceRoute({ ...currentRoute(), answers: listed.toString() });
  };
  return [answers, setAnswers];
}

/** The last result stays until the next one comes, so that nothing flickers and no field loses the focus. */
function useResult<T>(job: () => Promise<T>, inputs: unknown[]): T | undefined {
  const [result, setResult] = useState<T>();
  useLayoutEffect(() => {
    let isWanted = true;
    void job().then((next) => isWanted && setResult(next));
    return () => void (isWanted = false);
  }, inputs);
  return result;
}

export function useForm(template: Template, answers: Answers): FilledForm | undefined {
  return useResult(
    () => inCoreWorker((core) => core.fill(snapshotOf(template), answers)),
    [template, answers],
  );
}

/** Of one workspace on the earlier version, which has the answers. */
export function useOwnRisks({ diff, before, after }: Comparison, answers: Answers): Risk[] | undefined {
  return useResult(
    () => inCoreWorker((core) => core.narrow(snapshotOf(before), snapshotOf(after), diff.risks, answers)),
    [diff, answers],
  );
}
