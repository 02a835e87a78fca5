// Reads request bodies as Go does: unknown keys are ignored, null means absent, and a wrong type is an error.
import { Refusal } from "./refusal.js";

type Decoder<T> = (value: unknown, key: string) => T;

export const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
export const NIL_UUID = "00000000-0000-0000-0000-000000000000";

function checked<T>(fits: (value: unknown) => boolean): Decoder<T> {
  return (value, key) => {
    if (fits(value)) return value as T;
    throw new Refusal(400, "Request body must be valid JSON.", `json: cannot unmarshal into field ${key}`);
  };
}

const record = checked<Record<string, unknown>>((it) => typeof it === "object" && !!it && !Array.isArray(it));
export const string = checked<string>((value) => typeof value === "string");
export const integer = checked<number>(
  (value) => Number.isInteger(value) && Math.abs(Number(value)) < 2 ** 63,
);
export const boolean = checked<boolean>((value) => typeof value === "boolean");

/** The all-zero id is Go's way of giving none. */
export const uuid: Decoder<string | undefined> = (value, key) =>
  value === NIL_UUID
    ? undefined
    : checked<string>((it) => typeof it === "string" && UUID.test(it))(value, key).toLowerCase();

export function list<T>(item: Decoder<T>): Decoder<T[]> {
  return (value, key) => checked<unknown[]>(Array.isArray)(value, key).map((it) => item(it, key));
}

export const stringMap: Decoder<Record<string, string>> = (value, key) =>
  Object.fromEntries(Object.entries(record(value, key)).map(([name, it]) => [name, string(it ?? "", key)]));

export function object<T>(fields: { [K in keyof T]: Decoder<T[K]> }): Decoder<Partial<T>> {
  return (value, key) => {
    const given = record(value, key);
    const decoders = Object.entries<Decoder<unknown>>(fields).filter(([name]) => given[name] != null);
    return Object.fromEntries(decoders.map(([name, read]) => [name, read(given[name], name)])) as Partial<T>;
  };
}

export function decode<T>(body: Buffer, fields: { [K in keyof T]: Decoder<T[K]> }): Partial<T> {
  let value: unknown;
  try {
    value = JSON.parse(body.toString());
  } catch (error) {
    throw new Refusal(400, "Request body must be valid JSON.", (error as Error).message);
  }
  return object(fields)(value ?? {}, "");
}
