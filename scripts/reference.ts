// docs/commands.md and docs/attributes.md, from the commands and the schema. `make docs` writes them.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Command, Option } from "commander";
import { registerCompletion } from "../ts/cli/commands/completion.js";
import { createProgram } from "../ts/cli/program.js";
import type { AttributeType, Schema } from "../ts/provider/protocol/types.js";
import { rolloutSchema } from "../ts/provider/resources/rollout-schema.js";
import { lookupSchema, providerSchema, templateSchema } from "../ts/provider/resources/schema.js";
import { formatted } from "./format.js";
import { JSON_KEYS } from "./generate/json-keys.js";

/** Several commands have all the flags of one of these, which are listed once. */
const SHARED = ["Source", "Test", "Rollout", "Login", "Warnings"];

const INTRODUCTION = `[Logging in](setup.md#logging-in) says how the login is found. A command asks only on a terminal.

With \`--json\`, stdout holds one object, and later releases may add keys. A \`template\` is \`{id, name, organizationId}\`,
and a \`version\` has an \`id\` and a \`name\`. An id is null in a dry run, for what does not exist yet. Each of
\`diagnostics\` is \`{severity, code, summary, detail, location}\`, and a command that fails may print only those.
\`cdktf-coder/core\` has the types of files, variables, parameters and risks.`;

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length === 0 ? "" : [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

function jsonOf(command: Command): string {
  if (!command.options.some(({ long }) => long === "--json")) return "";
  const keys = JSON_KEYS[command.name()];
  if (!keys) throw new Error(`scripts/generate/json-keys.ts does not say what ${command.name()} prints`);
  return `JSON: ${keys.replace(/\s+/g, " ")}.`;
}

function commandsPage(): string {
  const program = createProgram();
  registerCompletion(program);
  const help = program.createHelp();
  const commands = help.visibleCommands(program).filter((it) => it.name() !== "help");
  const groupOf = ({ helpGroupHeading }: Option) => SHARED.find((name) => helpGroupHeading === `${name}:`);
  const flagsOf = (command: Command, group?: string) =>
    command.options.filter((it) => !it.hidden && groupOf(it) === group);
  const rows = (options: Option[]) => options.map((it) => [`\`${it.flags}\``, help.optionDescription(it)]);

  const sections = commands.map((command) => {
    let examples = "";
    command.configureOutput({ writeOut: (text) => (examples += text) }).outputHelp();
    const shared = SHARED.filter((name) => flagsOf(command, name).length > 0).map(
      (name) => `[${name.toLowerCase()}](#${name.toLowerCase()}-flags)`,
    );
    const given = command.registeredArguments.map((it) => [`\`${it.name()}\``, help.argumentDescription(it)]);
    const lines = examples.split("Examples:\n")[1]?.replace(/^ +/gm, "");
    return [
      `## ${command.name()}`,
      `\`cdktf-coder ${command.name()} ${command.usage().replace("[options]", "")}`
        .replace(/ +/g, " ")
        .trim() + `\`: ${command.description()}.`,
      table(["Argument or flag", "Meaning"], [...given, ...rows(flagsOf(command))]),
      shared.length > 0 && `It also takes the ${shared.join(", ")} flags.`,
      jsonOf(command),
      lines && `\`\`\`sh\n${lines}\`\`\``,
    ];
  });
  const groups = SHARED.map((name) => {
    const longest = commands.map((it) => flagsOf(it, name)).sort((a, b) => b.length - a.length)[0]!;
    return [`## ${name} flags`, table(["Flag", "Meaning"], rows(longest))];
  });
  const overview = table(
    ["Command", "Does"],
    commands.map((it) => [`[${it.name()}](#${it.name()})`, it.description()]),
  );
  return [
    "# Command reference",
    "<!-- Generated from ts/cli by `make docs`. -->",
    INTRODUCTION,
    overview,
    ...sections.flat(),
    ...groups.flat(),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function attributeRows(schema: Schema, prefix = ""): string[][] {
  const spelt = (type: AttributeType): string =>
    typeof type === "string" ? type : `${type[0]}(${spelt(type[1])})`;
  return Object.entries(schema).flatMap(([name, attribute]) => {
    const { required, optional, writeOnly, sensitive, description } = attribute;
    const type =
      "type" in attribute
        ? spelt(attribute.type)
        : attribute.nesting === "single"
          ? "object"
          : `${attribute.nesting}(object)`;
    const use = [
      required ? "required" : optional ? "optional" : "read-only",
      writeOnly ? "write-only" : sensitive && "sensitive",
    ];
    const row = [`\`${prefix}${name}\``, `\`${type}\``, use.filter(Boolean).join(", "), description];
    return [
      row,
      ...("attributes" in attribute ? attributeRows(attribute.attributes, `${prefix}${name}.`) : []),
    ];
  });
}

function attributesPage(): string {
  const rows = (schema: Schema) => table(["Attribute", "Type", "Use", "Meaning"], attributeRows(schema));
  const ownOfLookup = Object.entries(lookupSchema).filter(
    ([name, { optional }]) => optional || !(name in templateSchema),
  );
  return [
    "# Attribute reference",
    "<!-- Generated from the provider's schema by `make docs`. -->",
    "For [plain Terraform and other languages](setup.md#plain-terraform). The defaults are those of the [constructs' props](constructs.md) of the same names.",
    ...[
      "## Provider `codercdk`",
      rows(providerSchema),
      "## Resource `codercdk_template`",
      rows(templateSchema),
      "## Resource `codercdk_rollout`",
      rows(rolloutSchema),
    ],
    ...[
      "## Data source `codercdk_template`",
      "It also has the resource's settings, `acl`, `organization_id` and `active_version_id`, to read.",
      rows(Object.fromEntries(ownOfLookup)),
    ],
  ].join("\n\n");
}

export async function referencePages(): Promise<Record<string, string>> {
  return {
    "docs/commands.md": await formatted("commands.md", commandsPage()),
    "docs/attributes.md": await formatted("attributes.md", attributesPage()),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(await referencePages())) writeFileSync(path, text);
}
