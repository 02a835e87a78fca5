// Writes input in Terraform's two syntaxes, so that text arrives as it was typed. The CDK's own
// writers take every string for a template, and its HCL writer also alters line ends and backslashes.
import { type Input, type InputMap, Pending, type Text } from "./input.js";

/** A run of `$` and `%` that could open an interpolation, or join the one that follows. */
const OPENER = /(?<![$%])[$%]+(?=\{|$)/;
// In JSON, Terraform drops a BOM at the start of a string and stumbles on a CR with no LF. Its scanner
// lets some format characters swallow the quote or backslash after them.
const UNSAFE_IN_JSON = new RegExp(`${OPENER.source}|\\r(?!\\n)|\\p{Cf}(?![^"\\\\\\p{Cc}])|^\\uFEFF`, "gu");
const UNSAFE_IN_HCL = new RegExp(`${OPENER.source}|["\\\\\\p{Cc}\\p{Cf}]`, "gu");
const SHORT_ESCAPES: Record<string, string> = {
  '"': '\\"',
  "\\": "\\\\",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
};

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0)!.toString(16);
  return (
    SHORT_ESCAPES[character] ??
    (code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`)
  );
}

function template(text: Text, escape: (literal: string) => string): string {
  const parts = typeof text === "string" ? [text] : text.parts;
  return parts.map((part) => (typeof part === "string" ? escape(part) : part.terraform)).join("");
}

/** With its literal parts as they are, for people to read. */
export function asWritten(text: Text): string {
  return template(text, (literal) => literal);
}

function jsonText(text: Text): string {
  // The CDK copies objects by assignment, which loses this key.
  if (text === "__proto__") return `\${"${text}"}`;
  return template(text, (literal) =>
    literal.replace(
      UNSAFE_IN_JSON,
      (found) => `\${"${OPENER.test(found) ? found : escapeCharacter(found)}"}`,
    ),
  );
}

function toJson(input: Input): unknown {
  if (typeof input === "string" || input instanceof Pending) return jsonText(input);
  if (Array.isArray(input)) return input.map(toJson);
  if (!(input instanceof Map)) return input;
  return Object.fromEntries([...input].map(([key, value]) => [jsonText(key), toJson(value)]));
}

/** An expression in Terraform's native syntax. A string of one interpolation keeps its value's type. */
export function toHcl(input: Input): string {
  if (typeof input === "string" || input instanceof Pending) {
    const escape = (found: string) => [...found].map(escapeCharacter).join("");
    return `"${template(input, (literal) => literal.replace(UNSAFE_IN_HCL, escape))}"`;
  }
  if (Array.isArray(input)) return `[${input.map(toHcl).join(", ")}]`;
  if (!(input instanceof Map)) return JSON.stringify(input);
  return `{\n${[...input].map(([key, value]) => `${toHcl(key)} = ${toHcl(value)}\n`).join("")}}`;
}

/** The text that Terraform gets from an expression. */
export function expression(hcl: string): Pending {
  return new Pending([{ terraform: `\${${hcl}}` }], true);
}

/** A block's attributes for `synthesizeAttributes`. */
export function jsonAttributes(attributes: InputMap): Record<string, unknown> {
  return toJson(attributes) as Record<string, unknown>;
}

/** A block's attributes for `synthesizeHclAttributes`. */
export function hclAttributes(attributes: InputMap): Record<string, unknown> {
  return Object.fromEntries([...attributes].map(([name, value]) => [name as string, verbatim(toHcl(value))]));
}

/** An attribute that the CDK prints untouched. As a bare string, one with `${` would be quoted again. */
export function verbatim(hcl: string): unknown {
  return { type: "reference", value: [hcl] };
}
