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

function reversal({ validation }: Parameter, value: string, earlier = value): string | undefined {
  const step = Number(value) - Number(earlier);
  const isReversed = validation?.monotonic === "increasing" ? step < 0 : validation?.monotonic && step > 0;
  return isReversed ? `Parameter value must be ${validation?.monotonic}` : undefined;
}

export interface ValueRequest {
  version: Version;
  transition: Transition;
  isClassic: boolean;
  given: Values;
  previous?: Values;
}

/**
 * What is given wins over the last build's value, and that over the default. Unknown names are dropped.
 * The classic flow knows only the parameters that the defaults give, and names only the first fault.
 */
export async function resolveValues(request: ValueRequest): Promise<Values> {
  const { version, transition, isClassic, given, previous } = request;
  const { parameters } = await configure(version, isClassic ? {} : { ...previous, ...given }, transition);
  const values: Values = {};
  const validations = parameters.flatMap((parameter) => {
    const { name, mutable, ephemeral } = parameter;
    const earlier = ephemeral ? undefined : previous?.[name];
    const value = given[name] ?? earlier ?? parameter.default;
    const refuse = (detail?: string) => (detail ? [{ field: name, detail }] : []);
    if (value === undefined) return refuse("Required parameter not provided");
    values[name] = value;
    if (!mutable && (earlier ?? value) !== value) return refuse("Immutable parameter changed");
    return refuse(fault(parameter, value) ?? reversal(parameter, value, earlier));
  });
  const [first] = validations;
  if (first && isClassic)
    throw new Refusal(400, `Unable to validate parameter "${first.field}"`, first.detail);
  if (first) throw new Refusal(400, "Unable to validate parameters", undefined, validations);
  return values;
}
