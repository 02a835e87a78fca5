// What props may hold. TypeScript checks as much, but apps are also written in JavaScript, and a
// misspelt prop would otherwise be dropped without a word.
import { isUint8Array } from "node:util/types";
import { snakeCase } from "../core/case.js";
import type { Diagnostic } from "../core/diagnostics.js";
import { type Input, type InputMap, mapValues, Pending, Unusable } from "./input.js";
import { problem } from "./report.js";

export type Shape =
  | "string"
  | "number"
  | "boolean"
  | "file"
  | "value"
  | { readonly list: Shape }
  | { readonly map: Shape }
  | {
      readonly props: Readonly<Record<string, Shape>>;
      /** `true` stands for no props, and `false` for unset. */ readonly orFlag?: true;
    };

/** A shape for each prop of `Props`, so that the compiler keeps the two in step. */
export type Shapes<Props> = Record<keyof Props, Shape>;

const EXPECTED = {
  string: "a string",
  number: "a number",
  boolean: "true or false",
  file: "a string or a Uint8Array",
  value: "a string, number, boolean, array or plain object",
};

/** Says what is out of shape by its path and kind, never by its value, which may be a secret. */
export function checkShape(input: Input, shape: Shape, path: string[] = []): Diagnostic[] {
  if (input instanceof Pending) return [];
  const attribute = path.join(".");
  const within = (key: Input, item: Input, inner: Shape) =>
    checkShape(item, inner, [
      ...path,
      typeof key === "string" || typeof key === "number" ? `${key}` : "(token)",
    ]);
  const mismatch = (expected: string) => [
    problem("invalid-prop", attribute, `${attribute} must be ${expected}, but is ${describe(input)}`),
  ];

  if (shape === "value") {
    if (Array.isArray(input) || input instanceof Map) {
      return [...input.entries()].flatMap(([key, item]) => within(key, item, shape));
    }
    return input instanceof Unusable || isUint8Array(input) ? mismatch(EXPECTED.value) : [];
  }
  if (typeof shape === "string") {
    const fits = shape === "file" ? typeof input === "string" || isUint8Array(input) : typeof input === shape;
    return fits ? [] : mismatch(EXPECTED[shape]);
  }
  if ("list" in shape) {
    return Array.isArray(input)
      ? input.flatMap((item, index) => within(index, item, shape.list))
      : mismatch("an array");
  }
  const takesFlag = "orFlag" in shape;
  if (takesFlag && typeof input === "boolean") return [];
  if (!(input instanceof Map))
    return mismatch(takesFlag ? "true, false or a plain object" : "a plain object");
  return [...input].flatMap(([key, item]) => {
    if ("map" in shape) return within(key, item, shape.map);
    const name = typeof key === "string" ? key : "(token)";
    if (Object.hasOwn(shape.props, name)) return item === null ? [] : within(name, item, shape.props[name]!);
    const unknown = [...path, name].join(".");
    const fix = `The props there are ${Object.keys(shape.props).join(", ")}.`;
    return [problem("invalid-prop", unknown, `there is no prop ${unknown}`, fix)];
  });
}

function describe(input: Input): string {
  if (input instanceof Unusable) return input.what;
  if (input === null) return "null";
  if (typeof input !== "object") return `a ${typeof input}`;
  return Array.isArray(input) ? "an array" : input instanceof Map ? "an object" : "bytes";
}

/** Gives props their Terraform names and drops the unset ones. The keys of maps are the user's, and stay. */
export function toAttributes(props: InputMap, shapes: Readonly<Record<string, Shape>>): InputMap {
  const set = [...props].filter(([, value]) => value !== null) as [string, Input][];
  return new Map(set.map(([name, value]) => [snakeCase(name), respell(value, shapes[name] ?? "value")]));
}

function respell(input: Input, shape: Shape): Input {
  if (typeof shape === "string") return input;
  if ("orFlag" in shape && typeof input === "boolean") return input ? new Map() : null;
  if ("list" in shape) return Array.isArray(input) ? input.map((item) => respell(item, shape.list)) : input;
  if (!(input instanceof Map)) return input;
  return "props" in shape
    ? toAttributes(input, shape.props)
    : mapValues(input, (item) => respell(item, shape.map));
}
