// Readers that tell Coder's successful replies from whatever else answers 200, such as a sign-in page.
import { parseJson } from "./explain.js";
import type { Reply } from "./wire.js";

export type Reader<T> = (reply: Reply) => T | undefined;

function json<T>(fits: (value: unknown) => boolean): Reader<T> {
  return (reply) => {
    if (reply.status !== 200 && reply.status !== 201) return undefined;
    const value = parseJson(reply);
    return fits(value) ? (value as T) : undefined;
  };
}

function hasKey(value: unknown, key: string): boolean {
  return typeof value === "object" && value !== null && key in value;
}

/** An object that has this key. */
export function objectWith<T>(key: keyof T & string): Reader<T> {
  return json((value) => hasKey(value, key));
}

/** A list of objects that have this key. Go writes an empty list as `null` at times. */
export function listWith<T>(key: keyof T & string): Reader<T[]> {
  const read = json<T[] | null>(
    (value) => value === null || (Array.isArray(value) && value.every((item) => hasKey(item, key))),
  );
  return (reply) => {
    const list = read(reply);
    return list === null ? [] : list;
  };
}

/** A message, which some routes send as a bare string. */
export const acknowledgement = json<unknown>(
  (value) => typeof value === "string" || hasKey(value, "message"),
);

export const tar: Reader<Uint8Array> = ({ status, headers, body }) =>
  status === 200 && headers["content-type"] === "application/x-tar" ? body : undefined;
