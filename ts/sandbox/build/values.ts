// The values that a workspace build gets, and why Coder refuses one.
import { Refusal } from "../refusal.js";
import type { Transition, Version } from "../state.js";
import { configure, type Parameter } from "./configuration.js";

type Values = Record<string, string>;

function fault({ type, formType, options, validation = {} }: Parameter, value: string): string | undefined {
  const { min = -Infinity, max = Infinity, regex = "" } = validation;
  const chosen = formType === "multi-select" ? (JSON.parse(value) as string[]) : [value];
  if (options.length > 0 && chosen.some((it) => !options.includes(it))) return "Value must be a valid option";
  if (type === "number" && (value.trim() === "" || isNaN(Number(value)))) return "Value must be a number";
  if (type === "bool" && !["true", "false"].includes(value)) return "Value must be a boolean";
  if (Number(value) < min || Number(value) > max) return "Value is out of range";
  return new RegExp(regex).test(value) ? undefined : "Value does not match the pattern";
}

/** What is given wins over the last build's value, and that over the default. Unknown names are dropped. */
export async function resolveValues(
  version: Version,
  transition: Transition,
  given: Values,
  previous?: Values,
): Promise<Values> {
  const { parameters } = await configure(version, { ...previous, ...given }, transition);
  const values: Values = {};
  const validations = parameters.flatMap((parameter) => {
    const { name, mutable, ephemeral } = parameter;
    const earlier = ephemeral ? undefined : previous?.[name];
    const value = given[name] ?? earlier ?? parameter.default;
    const refuse = (detail?: string) => (detail ? [{ field: name, detail }] : []);
    if (value === undefined) return refuse("Required parameter not provided");
    values[name] = value;
    return refuse(
      !mutable && (earlier ?? value) !== value ? "Immutable parameter changed" : fault(parameter, value),
    );
  });
  if (validations.length > 0) throw new Refusal(400, "Unable to validate parameters", undefined, validations);
  return values;
}
