// Data as Terraform's native syntax, in which text stays text.
import { snakeCase } from "../../core/case.js";
import { encodeValue } from "../../core/index.js";
import { PROVIDER_NAME, PROVIDER_SOURCE } from "../../installation/packages.js";

/** Their keys are the user's own. */
const MAPS = ["tfVars", "provisionerTags"];

export const REQUIRED_PROVIDERS = `terraform {
  required_providers {
    ${PROVIDER_NAME} = { source = "${PROVIDER_SOURCE}" }
  }
}
`;

/** A string literal on one line, with nothing in it that could hide or reorder code. */
export function hclString(text: string): string {
  const escape = (unseen: string) => `\\U${unseen.codePointAt(0)!.toString(16).padStart(8, "0")}`;
  return encodeValue([text])
    .slice(1, -1)
    .replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, escape);
}

function expression(value: unknown, indent: string, isMap: boolean): string {
  if (typeof value === "string") return hclString(value);
  if (Array.isArray(value)) return `[${value.map((item) => expression(item, indent, false)).join(", ")}]`;
  return typeof value === "object" && value ? hclBody(value, indent, isMap) : JSON.stringify(value);
}

/** Props as attributes in braces, laid out as `terraform fmt` does. Undefined ones are left out. */
export function hclBody(props: object, indent = "", isMap = false): string {
  const inner = `${indent}  `;
  const lines = Object.entries(props)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({
      name: isMap ? hclString(key) : snakeCase(key),
      text: expression(value, inner, MAPS.includes(key)),
    }));
  const [short, long] = [false, true].map((isLong) =>
    lines.filter(({ text }) => text.includes("\n") === isLong),
  );
  const width = Math.max(...short!.map(({ name }) => name.length));
  const written = [...short!.map((it) => ({ ...it, name: it.name.padEnd(width) })), ...long!];
  return `{\n${written.map(({ name, text }) => `${inner}${name} = ${text}\n`).join("")}${indent}}`;
}
