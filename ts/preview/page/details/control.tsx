import type { Field } from "../../../core/snapshots.js";
import { visible } from "../../../report/words.js";
import { Visible } from "../parts/visible.js";

export interface ControlProps {
  field: Field;
  /** What has been typed or chosen. The core's answer comes a moment later. */
  answer?: string;
  onAnswer: (value: string) => void;
}

function chosenIn(json: string): unknown[] {
  try {
    return [JSON.parse(json)].flat() as unknown[];
  } catch {
    return [];
  }
}

/** The input of one parameter. The element `${id}-notes` describes it. */
export function Control({ field, answer, onAnswer, id }: ControlProps & { id: string }) {
  const { parameter, control, masksInput, isDisabled } = field;
  const value = (isDisabled ? undefined : answer) ?? field.value ?? "";
  const common = {
    id,
    disabled: isDisabled || parameter.name === null,
    "aria-describedby": `${id}-notes`,
    "aria-invalid": !!field.refusal,
  };
  const typed = {
    ...common,
    value,
    autocomplete: "off",
    placeholder: field.placeholder ?? (control === "tag-select" ? '["one", "another"]' : undefined),
    onInput: (event: { currentTarget: { value: string } }) => onAnswer(event.currentTarget.value),
  };

  switch (control) {
    case "error":
      return <p class="note error">Coder refuses this form_type for a parameter of its type and options.</p>;
    case "textarea":
      return <textarea {...typed} class={masksInput ? "masked" : undefined} rows={4} />;
    case "input":
    case "tag-select":
      if (masksInput) return <input {...typed} type="password" />;
      return <input {...typed} inputMode={parameter.type === "number" ? "decimal" : undefined} />;
    case "slider":
      return (
        <p class="beside">
          <input type="range" min={field.min ?? 0} max={field.max ?? 100} {...typed} /> {value}
        </p>
      );
    case "checkbox":
    case "switch":
      return (
        <p class="beside">
          <input
            {...common}
            type="checkbox"
            checked={value === "true"}
            onChange={({ currentTarget }) => onAnswer(String(currentTarget.checked))}
          />
          <Visible text={field.label ?? ""} />
        </p>
      );
  }

  const options = parameter.options ?? [];
  const isMany = control === "multi-select";
  const chosen = isMany ? chosenIn(value) : [value];
  const onChange = ({ currentTarget }: { currentTarget: HTMLSelectElement }) =>
    onAnswer(
      isMany ? JSON.stringify([...currentTarget.selectedOptions].map((it) => it.value)) : currentTarget.value,
    );
  return (
    <select {...common} multiple={isMany} onChange={onChange}>
      {!isMany && !options.some((option) => option.value === value) && (
        <option value={value} selected>
          {value || "Choose one"}
        </option>
      )}
      {options.map((option) => (
        <option value={option.value} selected={chosen.includes(option.value)}>
          {visible(option.value === parameter.default ? `${option.name} (default)` : option.name)}
        </option>
      ))}
    </select>
  );
}
