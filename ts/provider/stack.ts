// The templates of a synthesized stack, read as the provider would read them, but without Terraform.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, failure } from "../core/index.js";
import type { DesiredTemplate } from "../engine/plan.js";
import { UNKNOWN, type Value, type Values } from "./protocol/types.js";
import { hasUnknown, object, objects, text } from "./resources/attributes.js";
import { desiredBy, strictnessIn } from "./resources/config.js";
import { unknownKeys } from "./resources/source.js";

const CONFIGURATION = "cdk.tf.json";
const VALUE_MAPS = ["tf_vars", "sensitive_tf_vars"];

export interface Declared {
  /** Its name or, while that is unknown, its address. */
  name: string;
  desired: DesiredTemplate;
  /** The address that its provider is given, if any. */
  url?: string;
  /** What only Terraform can work out. `desired` goes without it. */
  unknown: string[];
  isAbandonable: boolean;
  diagnostics: Diagnostic[];
}

/** The stacks of a stack's own folder, of `cdktf.out`, or of a project. */
export function stackFolders(path: string): string[] {
  const parents = [join(path, "stacks"), join(path, "cdktf.out/stacks")].filter((it) => existsSync(it));
  const folders = [
    path,
    ...parents.flatMap((parent) =>
      readdirSync(parent)
        .sort()
        .map((name) => join(parent, name)),
    ),
  ];
  const inHcl = folders.find((it) => existsSync(join(it, "cdk.tf")) && !existsSync(join(it, CONFIGURATION)));
  if (inHcl)
    throw failure(
      "invalid-stack",
      `the stack ${JSON.stringify(inHcl)} was synthesized as HCL`,
      "Synthesize it without --hcl.",
    );
  return folders.filter((it) => existsSync(join(it, CONFIGURATION)));
}

/** Undoes the escapes that the constructs write. Any other interpolation is Terraform's to work out. */
function literal(template: string): string | typeof UNKNOWN {
  let isKnown = true;
  const escapes = /\$\$\{|%%\{|\$\{"([$%]+|__proto__|\\r|\\u[\da-f]{4}|\\U[\da-f]{8})"\}|[$%]\{/g;
  const result = template.replace(escapes, (found, inner?: string) => {
    if (inner?.startsWith("\\"))
      return inner === "\\r" ? "\r" : String.fromCodePoint(parseInt(inner.slice(2), 16));
    isKnown &&= found.length > 2;
    return inner ?? found.slice(1);
  });
  return isKnown ? result.normalize() : UNKNOWN;
}

function evaluate(json: unknown): Value {
  if (typeof json === "string") return literal(json);
  if (Array.isArray(json)) return json.map(evaluate);
  if (typeof json !== "object" || json === null) return json as Value;
  const entries = Object.entries(json).map(([key, item]) => [literal(key), evaluate(item)] as const);
  return entries.some(([key]) => key === UNKNOWN) ? UNKNOWN : Object.fromEntries(entries);
}

function unknownVariablesOf(entry: Values): string[] {
  return VALUE_MAPS.flatMap((map) => unknownKeys(entry[map]));
}

/** Takes out the values that are unknown, so that the rest can be compared, and names all that is. */
function takeUnknown(config: Values): string[] {
  const names = Object.keys(config).filter(
    (name) => !["versions", "depends_on"].includes(name) && hasUnknown(config[name]),
  );
  for (const entry of objects(config.versions)) {
    for (const map of VALUE_MAPS) {
      const values = object(entry[map]) ?? {};
      for (const name of unknownKeys(values)) {
        names.push(`the variable ${name}`);
        delete values[name];
      }
    }
    const unknown = Object.keys(entry).filter((name) => hasUnknown(entry[name]));
    names.push(...unknown.map((name) => (name === "tokens" ? "files" : name)));
  }
  return [...new Set(config.versions === UNKNOWN ? [...names, "versions"] : names)];
}

export function readStack(folder: string): Declared[] {
  let json: { resource?: Record<string, object>; provider?: Record<string, unknown> };
  try {
    json = Object(JSON.parse(readFileSync(join(folder, CONFIGURATION), "utf8"))) as typeof json;
  } catch {
    // The parser's message would quote the file, which may hold a secret.
    throw failure(
      "invalid-stack",
      `${JSON.stringify(join(folder, CONFIGURATION))} cannot be read as JSON`,
      "Synthesize it again.",
    );
  }
  const providers = objects(evaluate([json.provider?.codercdk ?? []].flat()));

  return Object.entries(json.resource?.codercdk_template ?? {}).map(([id, block]): Declared => {
    const config = object(evaluate(block)) ?? {};
    const provider = providers.find(({ alias }) => alias === text(config.provider)?.split(".")[1]) ?? {};
    const unknownValues = objects(config.versions).map(unknownVariablesOf);
    const unknown = takeUnknown(config);
    const { desired, diagnostics } = desiredBy(config, { baseDirectory: folder });
    for (const [index, version] of desired.versions?.entries() ?? []) {
      const names = unknownValues[index] ?? [];
      if (names.length > 0) version.unknownValues = [...(version.unknownValues ?? []), ...names];
    }
    desired.organization ??= text(provider.organization);
    desired.strictness = [strictnessIn(config), strictnessIn(provider)];
    const name = text(config.name) ?? `codercdk_template.${id}`;
    return {
      name,
      desired,
      url: text(provider.url),
      unknown,
      isAbandonable: config.deletion_policy === "abandon",
      diagnostics,
    };
  });
}
