// The form's answers, and what comes of them.
import { useMemo, useState } from "preact/hooks";
import type { Question, Tried } from "../../core/snapshots.js";
import { useJob } from "./parts/job.js";
import { currentRoute, replaceRoute, useRoute } from "./route.js";

export type Choices = Omit<Question, "isBefore">;

/** @param hidden The names of the answers that must stay out of the address. */
export type SetChoices = (choices: Choices, hidden: readonly string[]) => void;

/** How the open sources are asked about one workspace. */
export interface Evaluator {
  /** Names the sources, so that one template's answers are never taken for another's. */
  subject: string;
  /** False where the page has only masks of the secrets, and nobody to ask. */
  hasValues: boolean;
  ask: (question: Question) => Promise<Tried>;
}

/** What has been typed or chosen. It is in the address, but for masked fields, which last until a reload. */
export function useChoices({ subject }: Evaluator): [Choices, SetChoices] {
  const route = useRoute();
  const { answers, preset } = route.for === subject ? route : {};
  const [unlisted, setUnlisted] = useState<Choices["answers"]>({});
  const choices = useMemo(
    () => ({ preset, answers: { ...Object.fromEntries(new URLSearchParams(answers)), ...unlisted } }),
    [answers, preset, unlisted],
  );
  const setChoices: SetChoices = (next, hidden) => {
    const pairs = Object.entries(next.answers);
    const isHidden = ([name]: [string, string]) => hidden.includes(name) || Object.hasOwn(unlisted, name);
    setUnlisted(Object.fromEntries(pairs.filter(isHidden)));
    const listed = new URLSearchParams(pairs.filter((pair) => !isHidden(pair)));
    replaceRoute({ ...currentRoute(), for: subject, preset: next.preset, answers: listed.toString() });
  };
  return [choices, setChoices];
}

/** The last result stays until the next one comes, so that nothing flickers and no field loses the focus. */
export function useTrial(evaluator: Evaluator, choices: Choices, isBefore: boolean): Tried | undefined {
  // The server may be away.
  const ask = async () => ({
    isBefore,
    trial: await evaluator.ask({ ...choices, isBefore }).catch(() => undefined),
  });
  const { last } = useJob(ask, [evaluator, choices, isBefore]);
  return last?.isBefore === isBefore ? last.trial : undefined;
}
