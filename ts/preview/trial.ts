// One workspace, as the form describes it. Whoever has the real values works this out: a worker or the server.
import type { Risk } from "../core/api.js";
import { fillForm, type Form, risksOf, type Snapshot } from "../core/snapshots.js";

export type Answers = Record<string, string>;

/** With their secrets. */
export interface Sides {
  before?: Snapshot;
  after: Snapshot;
  classicParameterFlow?: boolean;
}

export interface Question {
  /** The form is the earlier side's, and so the workspace is one that would update. */
  isBefore: boolean;
  answers: Answers;
  /** By default, the template's default one. */
  preset?: string;
}

export interface Trial {
  form: Form;
  /** What `diff --parameter` finds. Absent for the later side, and for values that the form refuses. */
  risks?: Risk[];
}

export function tryWorkspace(sides: Sides, { isBefore, answers, preset }: Question): Trial {
  const { before, after, classicParameterFlow } = sides;
  if (!before || !isBefore) return { form: fillForm({ snapshot: after, other: before, answers, preset }) };
  const form = fillForm({ snapshot: before, other: after, answers, preset });
  if (form.fields.some(({ refusal }) => refusal)) return { form };
  const parameters = { ...answers, ...Object.fromEntries(form.presetValues) };
  return { form, risks: risksOf(before, after, { parameters, classicParameterFlow }) };
}
