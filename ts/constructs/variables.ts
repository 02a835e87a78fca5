// A version's tfVars and sensitiveTfVars.
import type { IConstruct } from "constructs";
import { checkGiven, checkSharedValues, type Mention, writeNull } from "../core/declarations.js";
import { type Diagnostic, encodeValue, type JsonValue, type Module } from "../core/index.js";
import { secretsInValueFiles } from "../core/secrets.js";
import { isInClear } from "./clear-text.js";
import { type Input, type InputMap, isKnown, knownPart, Pending, type Text } from "./input.js";
import { LastCheck } from "./last-check.js";
import { problem } from "./report.js";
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
      const written =
        staged && typeof name === "string" ? writeNull(staged.contents.module, name) : undefined;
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

const lastCheck = new LastCheck();

/**
 * Holds the encoded values against the template's declarations.
 *
 * @param entries The sources of all the template's entries, which often share their values.
 */
export function checkVariables(
  version: InputMap,
  staged: Staged | undefined,
  entries: (Staged | undefined)[],
): Diagnostic[] {
  const textsOf = (prop: string) =>
    Object.fromEntries(
      entriesOf(version, prop).flatMap(([name, value]) =>
        typeof name === "string" ? [[name, typeof value === "string" ? value : null] as const] : [],
      ),
    );
  if (!staged) return [];
  const given = { values: textsOf("tfVars"), secrets: textsOf("sensitiveTfVars") };
  const { module, values } = staged.contents;
  // An entry that is not read yet may declare any name.
  const siblings = entries.map((it): Module => it?.contents.module ?? { ...module, complete: false });
  const inFiles = values.map(({ name, location }): [string, Mention] => [name, { inFile: location }]);
  return lastCheck.answer(staged, [given, siblings], () => [
    ...checkGiven(module, given, siblings).map((it) => ({ ...it, attribute: it.attribute ?? "tfVars" })),
    ...(inFiles.length > 0 ? checkSharedValues(inFiles, [module]).ofRun : []).map((it) => ({
      ...it,
      attribute: staged.prop,
    })),
  ]);
}

/** An error for each secret that would end up in the synth output, by its name alone. */
export function checkSecrets(scope: IConstruct, version: InputMap, staged: Staged | undefined): Diagnostic[] {
  const given = entriesOf(version, "sensitiveTfVars");
  const literal = given
    .filter(([, value]) => isInClear(scope, value))
    .map(([name]) => {
      const summary = `the secret ${typeof name === "string" ? `"${name}" ` : ""}would be written to the synth output as plain text`;
      return problem("literal-secret", "sensitiveTfVars", summary, USE_A_SECRET);
    });
  if (!staged) return literal;

  const inFiles = secretsInValueFiles(staged.contents).map(({ name, location }) => {
    const summary = `the secret "${name}" would be copied to the synth output with its tfvars file`;
    return {
      ...problem("staged-secret", staged.prop, summary, `Take it out of the file. ${USE_A_SECRET}`),
      location,
    };
  });
  return [...literal, ...inFiles];
}

/** Whether a token stands for a name, or for a whole map of values, so that any variable may be set. */
export function hasUnknownNames(version: InputMap): boolean {
  return ["tfVars", "sensitiveTfVars"].some(
    (prop) =>
      version.get(prop) instanceof Pending || entriesOf(version, prop).some(([name]) => !isKnown(name)),
  );
}

export function entriesOf(version: InputMap, prop: string): [Text, Input][] {
  const map = version.get(prop);
  return map instanceof Map ? [...map] : [];
}
