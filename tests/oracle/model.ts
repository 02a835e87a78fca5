// A template as data, so that it can be edited and stay valid, and its text as Terraform reads it.
import { block } from "../support/hcl.js";

/** Each gives a string. */
export type Expression =
  | { kind: "source"; text: string }
  | { kind: "literal"; value: string }
  | { kind: "joined"; parts: Expression[]; spelling: number }
  /** `form` is source text, with `@` for the argument. */
  | { kind: "applied"; form: string; argument: Expression }
  | { kind: "choice"; condition: string; then: Expression; otherwise: Expression }
  | { kind: "attribute"; of: Resource | Call; name: string };

/** `count` is source text. */
export type Repetition = { count: string } | { keys: string[]; isMap: boolean } | undefined;

export interface Resource {
  type: keyof typeof TYPES;
  name: string;
  repetition: Repetition;
  /** What replaces it. */
  trigger?: Expression;
  /** What changes it in place, if its type has such an argument. */
  input?: Expression;
  ignores?: "trigger" | "input" | "all";
  triggeredBy?: Resource;
  lifecycle: string[];
  alias?: string;
}

export interface Call {
  type: "module";
  name: string;
  folder: string;
  repetition: Repetition;
  argument: Expression;
  module: Module;
}

export interface Module {
  locals: Expression[];
  hasJsonLocals: boolean;
  resources: Resource[];
  calls: Call[];
  output?: Expression;
  /** Other blocks, as text. */
  blocks: string[];
  files: Record<string, string>;
}

export interface Template extends Module {
  defaults: { region: string; size: number; big: boolean; tiers: Record<string, string>; zones: string[] };
  given: Record<string, string>;
  validation?: string;
}

/** For each type: its fixed arguments, the one that replaces it, and the attributes that others use. */
export const TYPES = {
  terraform_data: { fixed: [], trigger: "triggers_replace", attributes: ["id", "output", "input"] },
  null_resource: { fixed: [], trigger: "triggers", attributes: ["id"] },
  random_id: { fixed: ["byte_length = 8"], trigger: "keepers", attributes: ["hex", "id"] },
  random_pet: { fixed: ["length = 4"], trigger: "keepers", attributes: ["id"] },
  random_string: { fixed: ["length = 12", "special = false"], trigger: "keepers", attributes: ["result"] },
  time_static: { fixed: [], trigger: "triggers", attributes: ["rfc3339", "id"] },
};

export const addressOf = (it: Resource | Call) => `${it.type}.${it.name}`;
export const providerOf = (it: Resource) => it.type.split("_")[0]!;
const quoted = (value: unknown) => JSON.stringify(value);

export const SPELLINGS: ((parts: string[]) => string)[] = [
  (parts) => `"${parts.map((it) => `\${${it}}`).join("-")}"`,
  (parts) => `join("-", [${parts.join(", ")}])`,
  (parts) => `format("${parts.map(() => "%s").join("-")}", ${parts.join(", ")})`,
];

function textOf(expression: Expression): string {
  switch (expression.kind) {
    case "source":
      return expression.text;
    case "literal":
      return quoted(expression.value);
    case "joined":
      return SPELLINGS[expression.spelling]!(expression.parts.map(textOf));
    case "applied":
      return expression.form.split("@").join(textOf(expression.argument));
    case "choice":
      return `(${expression.condition} ? ${textOf(expression.then)} : ${textOf(expression.otherwise)})`;
    case "attribute": {
      const { of, name } = expression;
      if (!of.repetition) return `${addressOf(of)}.${name}`;
      if ("count" in of.repetition) return `join(",", ${addressOf(of)}[*].${name})`;
      return `join(",", [for it in ${addressOf(of)} : it.${name}])`;
    }
  }
}

function repetitionLines(repetition: Repetition): string[] {
  if (!repetition) return [];
  if ("count" in repetition) return [`count = ${repetition.count}`];
  const keys = quoted(repetition.keys);
  return [`for_each = ${repetition.isMap ? `{ for key in ${keys} : key => upper(key) }` : `toset(${keys})`}`];
}

function resourceText(resource: Resource): string {
  const { type, name, trigger, input, ignores, triggeredBy, alias } = resource;
  const isData = type === "terraform_data";
  const lines = [...repetitionLines(resource.repetition), ...TYPES[type].fixed];
  if (alias) lines.push(`provider = ${providerOf(resource)}.${alias}`);
  if (trigger)
    lines.push(`${TYPES[type].trigger} = ${isData ? textOf(trigger) : `{ on = ${textOf(trigger)} }`}`);
  if (input) lines.push(`input = ${textOf(input)}`);

  const lifecycle = [...resource.lifecycle];
  const ignored = { all: "all", input: "[input]", trigger: `[${TYPES[type].trigger}]` };
  if (ignores) lifecycle.push(`ignore_changes = ${ignored[ignores]}`);
  if (triggeredBy) lifecycle.push(`replace_triggered_by = [${addressOf(triggeredBy)}]`);
  if (lifecycle.length > 0) lines.push(block("lifecycle", ...lifecycle).trimEnd());
  return block(`resource "${type}" "${name}"`, ...lines);
}

function moduleFiles(module: Module, variables: string): Record<string, string> {
  const locals = module.locals.map((it, at) => [`l${at}`, textOf(it)] as const);
  const calls = module.calls.map(({ name, folder, repetition, argument }) =>
    block(
      `module "${name}"`,
      `source = "./${folder}"`,
      ...repetitionLines(repetition),
      `label = ${textOf(argument)}`,
    ),
  );
  const output = module.output ? [block('output "result"', `value = ${textOf(module.output)}`)] : [];
  const files: Record<string, string> = {
    ...module.files,
    "variables.tf": variables,
    "main.tf": [...module.resources.map(resourceText), ...calls, ...output, ...module.blocks].join("\n"),
  };
  if (module.hasJsonLocals) {
    const entries = locals.map(([name, text]) => [name, `\${${text}}`]);
    files["locals.tf.json"] = JSON.stringify({ locals: Object.fromEntries(entries) }, null, 2);
  } else {
    files["locals.tf"] = block("locals", ...locals.map(([name, text]) => `${name} = ${text}`));
  }
  for (const { folder, module: inner } of module.calls) {
    const innerFiles = moduleFiles(inner, block('variable "label"', "type = string"));
    for (const [path, text] of Object.entries(innerFiles)) files[`${folder}/${path}`] = text;
  }
  return files;
}

export function filesOf(template: Template): Record<string, string> {
  const types = {
    region: "string",
    size: "number",
    big: "bool",
    tiers: "map(string)",
    zones: "list(string)",
  };
  const variables = Object.entries(template.defaults).map(([name, value]) => {
    const lines = [`type = ${types[name as keyof typeof types]}`, `default = ${quoted(value)}`];
    if (name === "size" && template.validation) {
      lines.push(block("validation", `condition = ${template.validation}`, 'error_message = "Refused."'));
    }
    return block(`variable "${name}"`, ...lines);
  });
  return moduleFiles(template, variables.join(""));
}
