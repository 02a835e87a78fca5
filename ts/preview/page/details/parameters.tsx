import type { ComponentChildren } from "preact";
import type { Form } from "../../../core/snapshots.js";
import { visible } from "../../../report/words.js";
import type { Choices, SetChoices } from "../evaluation.js";
import { Icon } from "../parts/icon.js";
import { Paged } from "../parts/paged.js";
import { State } from "../parts/state.js";
import { Visible } from "../parts/visible.js";
import { FieldView } from "./field.js";

/** Stands for the name of a preset that no template has. */
const NO_PRESET = "-";

interface ParametersProps {
  form: Form;
  /** What has been typed or chosen. The form catches up a moment later. */
  choices: Choices;
  onChoices: SetChoices;
  /** In a comparison, what the change does to a workspace with these answers. */
  outcome: ComponentChildren;
}

export function Parameters({ form, choices: { answers, preset }, onChoices, outcome }: ParametersProps) {
  const { fields, presets, remoteModules, isComplete } = form;
  const hidden = fields.flatMap(({ masksInput, parameter }) => (masksInput && parameter.name) || []);
  // As in Coder's form, the values of a preset stay when another is chosen, or none.
  const choose = (next: string) =>
    onChoices({ answers: { ...answers, ...Object.fromEntries(form.presetValues) }, preset: next }, hidden);
  const none = { name: NO_PRESET, isChosen: !presets.some((it) => it.isChosen), isPartial: false };
  const unseen = [
    remoteModules.length > 0 &&
      `Remote modules may ask for more, which cannot be seen here: ${remoteModules.join(", ")}.`,
    !isComplete && "The template could not be evaluated in full.",
  ].filter(Boolean);

  return (
    <div class="form">
      <form onSubmit={(event) => event.preventDefault()} aria-label="Parameters">
        <div class="toolbar">
          <p class="quiet">
            What a developer is asked for a new workspace{outcome ? " on the earlier version" : ""}.
          </p>
          <span class="spacer" />
          <button type="button" onClick={() => onChoices({ answers: {} }, hidden)}>
            Reset
          </button>
        </div>
        {presets.length > 0 && (
          <div class="toolbar" role="group" aria-label="Presets">
            <strong>Preset</strong>
            {[none, ...presets].map(({ name, isChosen, isPartial }) => (
              <button type="button" aria-pressed={isChosen} onClick={() => choose(name)}>
                {name === NO_PRESET ? "None" : visible(name)} {isPartial && "(partly unknown)"}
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
                    onAnswer={(value) =>
                      onChoices({ answers: { ...answers, [name ?? ""]: value }, preset }, hidden)
                    }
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
