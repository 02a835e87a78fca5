// A version's tfVars and sensitiveTfVars.
import { writeNull } from "../core/declarations.js";
import { type Diagnostic, encodeValue, type JsonValue } from "../core/index.js";
import { type Input, type InputMap, isKnown, knownPart, Pending, type Text } from "./input.js";
import { warning } from "./report.js";
import type { Staged } from "./source.js";
import { expression, toHcl } from "./syntax.js";

const USE_A_SECRET = "Give it in sensitiveTfVars as a CoderSecret, and set the value through TF_VAR_.";

/** Turns each value into the text that Coder passes to Terraform as `-var`. */
export function encodeVariables(version: InputMap, staged: Staged | undefined): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  for (const attribute of ["tfVars", "sensitiveTfVars"]) {
    const values = version.get(attribute);
    if (!(values instanceof Map)) continue;
    const encoded = [...values].flatMap(([name, value]): [Text, Input][] => {
      if (value !== null) return [[name, encode(value)]];
      const written = staged && typeof name === "string" ? writeNull(staged.module, name) : undefined;
      diagnostics.push(...(written?.diagnostics ?? []).map((it) => ({ ...it, attribute })));
      return written?.text ? [[name, written.text]] : [];
    });
    version.set(attribute, new Map(encoded));
  }
  return diagnostics;
}

function encode(value: Input): Input {
  if (isKnown(value)) return encodeValue(knownPart(value) as JsonValue);
  if (value instanceof Pending && value.isScalar) return value;
  // What `encodeValue` does, for Terraform to do: JSON is an expression once its templates are escaped.
  const escaped = Object.entries({ "${": "\\u0024{", "%{": "\\u0025{" }).reduce(
    (json, [opener, escape]) => `replace(${json}, ${toHcl(opener)}, ${toHcl(escape)})`,
    `jsonencode(${toHcl(value)})`,
  );
  return expression(value instanceof Pending ? `try(tostring(${toHcl(value)}), ${escaped})` : escaped);
}

/** Warns of each secret that ends up in the synth output, by its name alone. */
export function checkSecrets(version: InputMap, staged: Staged | undefined): Diagnostic[] {
  const given = version.get("sensitiveTfVars");
  const literal = [...(given instanceof Map ? given : [])]
    .filter(([, value]) => value !== null && isKnown(value))
    .map(([name]) => {
      const summary = `the secret ${typeof name === "string" ? `"${name}" ` : ""}is written to the synth output as plain text`;
      return warning("literal-secret", "sensitiveTfVars", summary, USE_A_SECRET);
    });
  if (!staged) return literal;

  const isSecret = (name: string) =>
    (given instanceof Map && given.has(name)) ||
    staged.module.variables.some((variable) => variable.name === name && variable.sensitive);
  const inFiles = staged.values
    .filter(({ name }) => isSecret(name))
    .map(({ name, location }) => {
      const summary = `the secret "${name}" is copied to the synth output with its tfvars file`;
      return {
        ...warning("staged-secret", staged.prop, summary, `Take it out of the file. ${USE_A_SECRET}`),
        location,
      };
    });
  return [...literal, ...inFiles];
}
