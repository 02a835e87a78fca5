import { useId } from "preact/hooks";
import { Chip } from "../parts/chip.js";
import { Place } from "../parts/place.js";
import { Visible } from "../parts/visible.js";
import { Control, type ControlProps } from "./control.js";

export function FieldView(props: ControlProps) {
  const id = useId();
  const { parameter, displayName, description, notes, refusal, dependsOn, location } = props.field;
  const { name, type, required, mutable, unknown } = parameter;
  const doubts = unknown.join(", ").replace("exists", "whether it is asked");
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
        {refusal && <Chip tone="error" text={refusal} />}
        {doubts && (
          <Chip
            tone="warning"
            text={`Unknown here: ${doubts}. That depends on ${dependsOn || "Terraform"}`}
          />
        )}
        {facts.map((fact) => fact && <Chip text={fact} />)}
      </div>
    </li>
  );
}
