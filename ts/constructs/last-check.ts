import { isDeepStrictEqual } from "node:util";
import type { Diagnostic } from "../core/diagnostics.js";

/** The CDK asks for a resource's attributes several times in one synth. This spares a check whose question is the same. */
export class LastCheck {
  readonly #bySubject = new WeakMap<object, { question: unknown; found: Diagnostic[] }>();

  /** `question` holds all that `check` depends on, beside the subject. */
  answer(subject: object, question: unknown, check: () => Diagnostic[]): Diagnostic[] {
    const last = this.#bySubject.get(subject);
    const found = last && isDeepStrictEqual(last.question, question) ? last.found : check();
    this.#bySubject.set(subject, { question, found });
    return [...found];
  }
}
