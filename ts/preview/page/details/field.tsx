import { useId } from "preact/hooks";
import type { Field } from "../../../core/snapshots.js";
import { Place } from "../parts/place.js";
import { Visible } from "../parts/visible.js";

interface FieldProps {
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

function Control({ field, answer, onAnswer, id }: FieldProps & { id: string }) {
  const { parameter, formType, refusal, masksInput, isDisabled } = field;
  const value = answer ?? field.value ?? "";
  const common = {
    id,
    disabled: isDisabled || parameter.name === null,
    "aria-describedby": `${id}-notes`,
    "aria-invalid": !!refusal,
  };
  const options = parameter.options?.length
    ? parameter.options
    : parameter.type === "bool"
      ? ["true", "false"].map((it) => ({ name: it, value: it }))
      : [];
  if (options.length === 0) {
    const placeholder = parameter.unknown.includes("default") ? "The default is unknown" : undefined;
    if (formType === "textarea") {
      return (
        <textarea
          {...common}
          class={masksInput ? "masked" : undefined}
          rows={4}
          value={value}
          placeholder={placeholder}
          onInput={({ currentTarget }) => onAnswer(currentTarget.value)}
        />
      );
    }
    return (
      <input
        {...common}
        {...(masksInput ? { type: "password" } : { type: "text" })}
        autocomplete="off"
        value={value}
        placeholder={placeholder}
        inputMode={parameter.type === "number" ? "decimal" : undefined}
        onInput={({ currentTarget }) => onAnswer(currentTarget.value)}
      />
    );
  }

  const isMany = formType === "multi-select";
  const chosen = isMany ? chosenIn(value) : [value];
  const label = (option: (typeof options)[number]) =>
    `${option.name}${option.value === parameter.default ? " (default)" : ""}`;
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
          {label(option)}
        </option>
      ))}
    </select>
  );
}

export function FieldView(props: FieldProps) {
  const id = useId();
  const { parameter, displayName, description, notes, refusal, error, dependsOn, location } = props.field;
  const { name, type, required, mutable, unknown } = parameter;
  const facts = [
    type,
    required && "required",
    mutable === false ? "fixed once chosen" : mutable && "can change later",
    ...notes,
  ];
  return (
    <li class="field">
      <label for={id}>
        <Visible text={displayName || (name ?? "A parameter whose name is unknown")} />{" "}
        {displayName && name && (
          <code class="quiet">
            <Visible text={name} />
          </code>
        )}
      </label>
      <Place location={location} />
      {description && (
        <p class="quiet">
          <Visible text={description} />
        </p>
      )}
      <Control {...props} id={id} />
      <div id={`${id}-notes`} class="choices">
        {refusal && <span class="chip error">This value {refusal}</span>}
        {refusal && error && (
          <span class="chip error">
            <Visible text={error} />
          </span>
        )}
        {unknown.length > 0 && (
          <span class="chip warning">
            <Visible
              text={`Unknown here: ${unknown.join(", ").replace("exists", "whether it is asked")}. That depends on ${dependsOn || "Terraform"}`}
            />
          </span>
        )}
        {facts.map(
          (fact) =>
            fact && (
              <span class="chip">
                <Visible text={fact} />
              </span>
            ),
        )}
      </div>
    </li>
  );
}
