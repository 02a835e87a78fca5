// One workspace, as the form describes it.
import { OUTCOMES, type Risk } from "../../core/browser.js";
import { fillForm, type Form, risksOf, type Snapshot } from "../../core/snapshots.js";

export type Answers = Record<string, string>;

export interface FilledForm extends Form {
  /** Those that were given, over those of the default preset. */
  answers: Answers;
}

/** As in Coder's form, the default preset is applied from the start. */
export function fill(shown: Snapshot, given: Answers): FilledForm {
  const form = fillForm(shown, given);
  const preset = form.presets.find(({ isDefault }) => isDefault);
  if (!preset) return { ...form, answers: given };
  const answers = { ...Object.fromEntries(preset.values), ...given };
  return { ...fillForm(shown, answers), answers };
}

/**
 * Those risks of a comparison that a workspace with these values has.
 *
 * The sides are masked, so a changed secret looks unchanged here. A risk that only the real comparison
 * finds is therefore kept for every workspace, and one that only the masks cause is dropped.
 */
export function narrow(before: Snapshot, after: Snapshot, real: Risk[], parameters: Answers): Risk[] {
  const masked = risksOf(before, after, {});
  const isAmong = (risks: Risk[], { id }: Risk) => risks.some((it) => it.id === id);
  const own = risksOf(before, after, { parameters }).filter(
    (it) => isAmong(real, it) || !isAmong(masked, it),
  );
  const hidden = real.filter((it) => !isAmong(masked, it) && !isAmong(own, it));
  // An acceptance holds for the real change, of which the masked one is not a true copy.
  const shown = own.map((it) => ({ ...it, accept: real.find(({ id }) => id === it.id)?.accept ?? it.id }));
  return [...shown, ...hidden].sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome));
}
