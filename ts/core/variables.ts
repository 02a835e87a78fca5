import * as wasm from "../../pkg/core.js";
import type { Contents, EffectiveVariable } from "../../pkg/core.js";
import { call } from "./call.js";
import { failure } from "./diagnostics.js";

export type { EffectiveVariable, ValueOrigin } from "../../pkg/core.js";

/** Any value that a Terraform variable can hold. */
export type JsonValue =
  | string
  | number
  | boolean
  | null
  | readonly JsonValue[]
  | { readonly [key: string]: JsonValue };

/**
 * The text that Coder must be given for a variable to receive `value`. A string stands for itself.
 * Anything else becomes JSON that Terraform reads as the same value, even with `${` inside it.
 */
export function encodeValue(value: JsonValue): string {
  if (typeof value === "string") return value;
  const json = toJson(value);
  if (json !== undefined) return call(wasm.encodeJson, json);
  throw failure(
    "invalid-value",
    "a variable's value cannot be encoded",
    "It must be made of strings, finite numbers, booleans, null, arrays and plain objects, with no cycle.",
  );
}

/** JSON text, unless `JSON.stringify` would fail or lose something. An undefined property counts as absent. */
function toJson(value: unknown): string | undefined {
  try {
    return JSON.stringify(value, function (this: unknown, _key, item: unknown) {
      const lost =
        item === undefined
          ? Array.isArray(this)
          : typeof item === "number"
            ? !Number.isFinite(item)
            : !/ (String|Boolean|Null|Array|Object)]/.test(Object.prototype.toString.call(item));
      if (lost) throw new TypeError();
      return item;
    });
  } catch {
    return undefined;
  }
}

/**
 * The root module's variables, sorted by name, with the values that a new template would get.
 * `given` holds text as {@link encodeValue} writes it, and wins over the tfvars files.
 */
export function listVariables(
  contents: Contents,
  given: Readonly<Record<string, string>> = {},
): EffectiveVariable[] {
  return call(wasm.listVariables, { contents, given });
}

/**
 * A copy that is safe to print or embed: sensitive values and defaults read `(sensitive)`, in the
 * files and wherever they are repeated. Line numbers and hashes stay as they were. Pack and compare the original, not the copy.
 *
 * @param other A template that is shown beside this one. What is sensitive there is masked here too.
 */
export function maskSecrets(contents: Contents, other?: Contents): Contents {
  return call(wasm.show, { snapshot: { contents }, other: other && { contents: other } }).contents;
}
