// Stands in for `terraform init` and `terraform plan`, with the checks that need no provider.
import { posix } from "node:path";
import type { Variable } from "../state.js";
import { evaluate, evaluateTree, typed, type Scope } from "./evaluate.js";
import { blocks, parseFile, parseTemplate, strings, type Body, type Expression } from "./hcl.js";
import { asText, loadModule, moduleBlocks, repeatedVariables, type Module } from "./module.js";
import type { Files } from "./unpack.js";

const FILE_FUNCTION = /^(templatefile|file(base64)?(md5|sha1|sha256|sha512)?)$/;

/** A diagnostic of Terraform's. It reaches the log, while the job's own error names only the step. */
export class TerraformError extends Error {
  constructor(
    readonly step: "initialize terraform" | "terraform plan",
    summary: string,
    ...detail: string[]
  ) {
    super([`Error: ${summary}`, ...detail].join("\n"));
  }
}

/** Throws a {@link TerraformError} where Terraform would fail. */
export async function plan(files: Files, root: Module, variables: Variable[]): Promise<void> {
  if (root.length === 0) throw new TerraformError("terraform plan", "No configuration files");
  const modules = await loadTree(files, ".", root, new Map());

  const scope: Scope = new Map([["path.module", "."]]);
  for (const variable of variables) {
    await checkValue(variable);
    scope.set(`var.${variable.name}`, typed(variable.type, variable.value));
  }
  for (const [directory, module] of modules) await checkFileReads(files, directory, module);

  for (const { path, body } of moduleBlocks(root, "variable", 1)) {
    await checkConditions("Invalid value for variable", path, blocks(body, "validation"), scope);
  }
  for (const { path, body } of moduleBlocks(root, "resource", 2)) {
    // A resource with no instances checks nothing.
    if ("for_each" in body || !(await evaluate(body.count ?? 1, scope))) continue;
    const conditions = blocks(body, "lifecycle").flatMap((lifecycle) =>
      blocks(lifecycle.body, "precondition"),
    );
    await checkConditions("Resource precondition failed", path, conditions, scope);
  }
}

/** A module and the local ones that it calls, by directory. */
async function loadTree(files: Files, directory: string, module: Module, found: Map<string, Module>) {
  const fail = (summary: string, detail: string) =>
    new TerraformError("initialize terraform", summary, detail);
  found.set(directory, module);
  const [repeated] = repeatedVariables(module);
  if (repeated)
    throw fail("Duplicate variable declaration", `A variable named "${repeated}" was already declared.`);

  for (const { body } of moduleBlocks(module, "module", 1)) {
    if (typeof body.source !== "string" || !/^\.\.?\//.test(body.source)) continue;
    const target = posix.join(directory, body.source).replace(/\/$/, "");
    if (found.has(target)) continue;
    if (![...files.keys()].some((path) => path.startsWith(`${target}/`))) {
      throw fail("Unreadable module directory", `lstat ${target}: no such file or directory`);
    }
    const child = await loadModule(files, target).catch((error: Error) => {
      throw fail("Invalid module configuration", error.message);
    });
    await loadTree(files, target, child, found);
  }
  return found;
}

/** A value arrives as `-var` text, which is an HCL expression unless the type is primitive or left out. */
async function checkValue({ name, type, value }: Variable): Promise<void> {
  const invalid = (detail: string) =>
    new TerraformError("terraform plan", "Invalid value for input variable", `var.${name}: ${detail}`);
  if (/^(string|number|bool|)$/.test(type)) {
    if (typed(type, value) === undefined) throw invalid(`a ${type} is required.`);
    return;
  }
  const { parsed = null } = await parseFile("value", `parsed = ${value}\n`).catch(() => {
    throw invalid("the value is not a valid expression.");
  });
  if (strings(parsed).some((text) => /(?<!\$)\$\{(?!["[{-])/.test(text)))
    throw new TerraformError("terraform plan", "Variables not allowed", `on <value for var.${name}>:`);
  const kind = parsed === null ? "" : Array.isArray(parsed) ? "list" : typeof parsed;
  const expected = /^(list|set|tuple)\b/.test(type) ? "list" : /^(map|object)\b/.test(type) ? "object" : kind;
  if (kind && kind !== expected) throw invalid(`${type} is required.`);
}

async function checkFileReads(files: Files, directory: string, module: Module): Promise<void> {
  const scope: Scope = new Map([
    ["path.module", directory],
    ["path.root", "."],
  ]);
  for (const { path, body } of module) {
    for (const text of strings(body).filter((it) => /\$\{.*file\w*\(/s.test(it))) {
      const tree = await parseTemplate(text);
      for (const argument of tree ? fileArguments(tree) : []) {
        const target = evaluateTree(argument, scope);
        // An absolute path, or one in a home directory, is on the provisioner's own disk.
        if (typeof target !== "string" || /^[/~]/.test(target) || files.has(posix.normalize(target)))
          continue;
        const detail = `Invalid value for "path" parameter: no file exists at "${target}".`;
        throw new TerraformError("terraform plan", "Invalid function argument", `on ${path}:`, detail);
      }
    }
  }
}

/** The paths given to file functions, save those that a condition, a loop or `try` may spare. */
function fileArguments(node: Expression): Expression[] {
  const name = node.type === "function" ? node.meta.name : "";
  if (["conditional", "for"].includes(node.type) || ["try", "can"].includes(name)) return [];
  return [
    ...node.children.slice(0, FILE_FUNCTION.test(name) ? 1 : 0),
    ...node.children.flatMap(fileArguments),
  ];
}

async function checkConditions(summary: string, path: string, rules: { body: Body }[], scope: Scope) {
  for (const { body } of rules) {
    if (typeof body.condition === "boolean") {
      const detail =
        "The condition expression must refer to at least one object from elsewhere in the configuration.";
      throw new TerraformError("initialize terraform", "Invalid condition expression", `on ${path}:`, detail);
    }
    if ((await evaluate(body.condition, scope)) !== false) continue;
    const message = (await evaluate(body.error_message, scope)) ?? body.error_message ?? "";
    throw new TerraformError("terraform plan", summary, `on ${path}:`, asText(message));
  }
}
