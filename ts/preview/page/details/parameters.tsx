import type { ComponentChildren } from "preact";
import type { Answers, FilledForm, SetAnswers } from "../evaluation.js";
import { Icon } from "../parts/icon.js";
import { Paged } from "../parts/paged.js";
import { State } from "../parts/state.js";
import { Visible } from "../parts/visible.js";
import { FieldView } from "./field.js";

interface ParametersProps {
  form: FilledForm;
  /** What has been typed or chosen. The form catches up a moment later. */
  answers: Answers;
  onAnswers: SetAnswers;
  /** In a comparison, what the change does to a workspace with these answers. */
  outcome: ComponentChildren;
}

export function Parameters({ form, answers, onAnswers, outcome }: ParametersProps) {
  const { fields, presets, remoteModules, isComplete } = form;
  const hidden = fields.flatMap(({ masksInput, parameter }) => (masksInput && parameter.name) || []);
  const setAnswers = (next: Answers) => onAnswers(next, hidden);
  const unseen = [
    remoteModules.length > 0 &&
      `Remote modules may ask for more, which cannot be seen here: ${remoteModules.join(", ")}.`,
    !isComplete && "The template could not be evaluated in full.",
  ].filter(Boolean);
  const isChosen = (values: [string, string][]) =>
    values.every(([name, value]) => form.answers[name] === value);

  return (
    <div class="form">
      <form onSubmit={(event) => event.preventDefault()} aria-label="Parameters">
        <div class="toolbar">
          <p class="quiet">
            What a developer is asked for a new workspace{outcome ? " on the earlier version" : ""}.
          </p>
          <span class="spacer" />
          <button type="button" onClick={() => setAnswers({})}>
            Reset
          </button>
        </div>
        {presets.length > 0 && (
          <div class="toolbar" role="group" aria-label="Presets">
            <strong>Presets</strong>
            {presets.map(({ name, values, isPartial }) => (
              <button
                type="button"
                aria-pressed={values.length > 0 && isChosen(values)}
                onClick={() => setAnswers({ ...answers, ...Object.fromEntries(values) })}
              >
                <Visible text={isPartial ? `${name} (partly unknown)` : name} />
              </button>
            ))}
          </div>
        )}
        {fields.length === 0 && <State icon="options" title="No parameters" />}
        <Paged items={fields} noun="parameter">
          {(shown) => (
            <ul>
              {shown.map((field, at) => {
                const { name } = field.parameter;
                const answer = name !== null && Object.hasOwn(answers, name) ? answers[name] : undefined;
                return (
                  <FieldView
                    key={name ?? at}
                    field={field}
                    answer={answer}
                    onAnswer={(value) => setAnswers({ ...answers, [name ?? ""]: value })}
                  />
                );
              })}
            </ul>
          )}
        </Paged>
        {unseen.length > 0 && (
          <p class="note">
            <Icon name="info" />
            <span>
              <Visible text={unseen.join(" ")} />
            </span>
          </p>
        )}
      </form>
      {outcome}
    </div>
  );
}
