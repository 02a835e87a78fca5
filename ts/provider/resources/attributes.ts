// Between Terraform's values, which may be null or unknown, and plain ones.
import { camelCase, snakeCase } from "../../core/case.js";
import { UNKNOWN, type Value, type Values } from "../protocol/types.js";

type Maybe = Value | undefined;

export function hasUnknown(value: Maybe): boolean {
  return (
    value === UNKNOWN ||
    (typeof value === "object" && value !== null && Object.values(value).some(hasUnknown))
  );
}

export function isSet(value: Maybe): boolean {
  return value !== null && value !== undefined;
}

// Each of these gives undefined, or nothing, for what is null or unknown.
export const text = (value: Maybe) => (typeof value === "string" ? value : undefined);
export const number = (value: Maybe) => (typeof value === "number" ? value : undefined);
export const list = (value: Maybe) => (Array.isArray(value) ? value : undefined);
export const object = (value: Maybe) =>
  value && typeof value === "object" && !Array.isArray(value) ? value : undefined;
export const objects = (value: Maybe) => (list(value) ?? []).map((item) => object(item) ?? {});
export const texts = (value: Maybe) => list(value)?.filter((item) => typeof item === "string");

export function strings(value: Maybe): Record<string, string> {
  const entries = Object.entries(object(value) ?? {});
  return Object.fromEntries(
    entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"),
  );
}

/** Attributes as props: camelCase at every depth, less what is null or unknown. Not for maps. */
export function toProps(values: Values): Record<string, unknown> {
  const known = (value: Value) => value !== null && value !== UNKNOWN;
  const convert = (value: Value): unknown =>
    list(value)?.filter(known).map(convert) ?? (object(value) ? toProps(value as Values) : value);
  const entries = Object.entries(values).filter(([, value]) => known(value));
  return Object.fromEntries(entries.map(([name, value]) => [camelCase(name), convert(value)]));
}

/** The reverse of {@link toProps}. Lists of text are sorted, as Terraform sorts its sets. */
export function toAttributes(props: object): Values {
  const convert = (value: unknown): Value =>
    Array.isArray(value)
      ? (value as string[]).toSorted()
      : value instanceof Object
        ? toAttributes(value)
        : (value as Value);
  return Object.fromEntries(Object.entries(props).map(([name, value]) => [snakeCase(name), convert(value)]));
}
