// Everything that a program may rely on, as one sorted list of facts.
import { createRequire } from "node:module";
import { join } from "node:path";
import ts from "typescript";
import { open, source, variable } from "../pipeline/pipeline.js";
import { runCli } from "../support/cli.js";
import { ROOT, Stack, succeeded } from "../support/terraform.js";

const ENTRY_POINTS = { ".": "constructs/cdktf", "./cdktn": "constructs/cdktn", "./core": "core/index" };

/** Each export with its members, and whether a member may be left out. */
function exportFacts(): string[] {
  const typings = (bundle: string) => join(ROOT, `dist/${bundle}.d.cts`);
  const options = { module: ts.ModuleKind.NodeNext, strict: true, types: [] };
  const program = ts.createProgram(Object.values(ENTRY_POINTS).map(typings), options);
  const checker = program.getTypeChecker();
  return Object.entries(ENTRY_POINTS).flatMap(([entry, bundle]) => {
    const file = program.getSourceFile(typings(bundle))!;
    const values = Object.keys(createRequire(import.meta.url)(join(ROOT, `dist/${bundle}.cjs`)));
    const types = checker.getExportsOfModule(checker.getSymbolAtLocation(file)!).flatMap((symbol) => {
      const members = checker
        .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol))
        .filter(({ name, declarations }) => !name.includes("#") && declarations?.[0].getSourceFile() === file)
        .map(({ name, flags }) => `.${name}${flags & ts.SymbolFlags.Optional ? "?" : ""}`);
      return ["", ...members].map((member) => `type ${entry} ${symbol.name}${member}`);
    });
    return [...values.map((name) => `export ${entry} ${name}`), ...types];
  });
}

function flagFacts(): string[] {
  const help = (...command: string[]) => runCli(ROOT, [...command, "--help"]).stdout.split("Examples:")[0];
  const commands = help()
    .split("Commands:")[1]
    .match(/(?<=^ {2})(?!help)\w+/gm)!;
  return commands.flatMap((command) =>
    [...help(command).matchAll(/^ {2}(-[\w-]+)(?:, (-[\w-]+))?( [<[])?/gm)].flatMap(
      ([, first, second, value]) =>
        [first, second].filter(Boolean).map((flag) => `flag ${command} ${flag}${value ? " VALUE" : ""}`),
    ),
  );
}

async function attributeFacts(): Promise<string[]> {
  const stack = new Stack().write({});
  await stack.init();
  const { provider_schemas } = JSON.parse(succeeded(await stack.run("providers", "schema", "-json")).stdout);
  const [{ provider, resource_schemas, data_source_schemas }] = Object.values(provider_schemas);
  const describe = (path: string, attributes: object) =>
    Object.entries(attributes).flatMap(([name, { type, nested_type, required, optional }]) => [
      `attribute ${path}.${name} ${JSON.stringify(type ?? nested_type.nesting_mode)} ${required ? "required" : optional ? "optional" : "computed"}`,
      ...describe(`${path}.${name}`, nested_type?.attributes ?? {}),
    ]);
  return [
    ...describe("provider", provider.block.attributes),
    ...describe("resource", resource_schemas.codercdk_template.block.attributes),
    ...describe("data", data_source_schemas.codercdk_template.block.attributes),
  ];
}

function keysOf(path: string, value: unknown): string[] {
  if (Array.isArray(value)) return [`${path} array`, ...value.flatMap((item) => keysOf(`${path}[]`, item))];
  if (value === null || typeof value !== "object")
    return [`${path} ${value === null ? "null" : typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => keysOf(`${path}.${key}`, item));
}

async function jsonFacts(): Promise<string[]> {
  const it = await open({});
  const facts: string[] = [];
  const run = async (command: string, ...args: string[]) => {
    const { stdout } = await it.run(command, ...args, "--json");
    facts.push(...keysOf(`json ${command} `, JSON.parse(stdout)));
  };
  const declared = variable("size", 'type = string\ndescription = "Size"\ndefault = "s"') + variable("plain");
  const checkout = (label: string) =>
    it.checkout({
      "main.tf": source(label, declared),
      "terraform.tfvars": `size = "${label}"\nplain = 1\n`,
      ".hidden": "",
      [`${label}.txt`]: label,
    });
  for (const label of ["a", "b"]) {
    checkout(label);
    await run("push", it.name, "-d", "t", "--name", label);
  }
  checkout("c");
  await run("inspect", "t");
  await run("inspect", "absent");
  await run("pack", "t", "--out", "t.tar");
  await run("diff", `coder:${it.name}`, "t");
  await run("preview", "t", "--out", "t.html");
  await run("push", it.name, "-d", "t", "--dry-run");
  await run("versions", it.name);
  await run("pull", it.name, "pulled");
  await run("rollback", it.name);
  await run("promote", it.name, "b");
  await run("prune", it.name, "--keep", "0");
  await run("adopt", it.name, "--with-versions");
  return facts;
}

export async function surface(): Promise<string[]> {
  const facts = [...exportFacts(), ...flagFacts(), ...(await attributeFacts()), ...(await jsonFacts())];
  return [...new Set(facts)].sort();
}
