import { posix } from "node:path";
import { Refusal } from "../refusal.js";
import type { Job, Tags } from "../state.js";
import { evaluate, typed, type Scope } from "./evaluate.js";
import { isBody, parseFile } from "./hcl.js";
import { asText, declaredVariables, loadModule, moduleBlocks, type Module } from "./module.js";
import { readTar, type Files } from "./unpack.js";

/**
 * The tags that the source asks for in `coder_workspace_tags`, which Coder reads before it makes a job.
 * Its classic pass refuses a syntax error and sees only defaults. The newer one leaves syntax errors to
 * the job, sees given values, and refuses a broken tfvars file at any depth.
 */
export async function workspaceTags(archive: Buffer, values: Job["values"], classic: boolean): Promise<Tags> {
  try {
    const entries = [...readTar(archive)].filter(({ type }) => type === "File");
    const files: Files = new Map(entries.map(({ path, bytes }) => [posix.normalize(path), bytes]));
    if (classic) return await readTags(await loadModule(files, "."), []);

    const valueFiles = [...files].filter(([path]) => /\.tfvars(\.json)?$/.test(path));
    const parsed = await Promise.all(valueFiles.map(([path, bytes]) => parseFile(path, bytes.toString())));
    const stored = parsed
      .flatMap(Object.entries)
      .map(([name, value]) => ({ name, value: asText(value as string) }));
    return await readTags(await loadModule(files, ".").catch(() => []), [...stored, ...values]);
  } catch (error) {
    const { message } = error as Error;
    if (classic) throw new Refusal(500, "Internal error checking workspace tags", message);
    throw new Refusal(400, "Unable to parse workspace tags", message);
  }
}

async function readTags(module: Module, values: Job["values"]): Promise<Tags> {
  const data = (type: string) => moduleBlocks(module, "data", 2).filter(({ labels }) => labels[0] === type);
  const wanted = data("coder_workspace_tags").flatMap(({ body }) =>
    isBody(body.tags) ? Object.entries(body.tags) : [],
  );
  if (wanted.length === 0) return {};

  const scope: Scope = new Map();
  for (const { name, type, value, required } of await declaredVariables(module)) {
    const text = values.findLast((given) => given.name === name)?.value ?? (required ? undefined : value);
    if (text !== undefined) scope.set(`var.${name}`, typed(type, text));
  }
  for (const { labels, body } of data("coder_parameter")) {
    scope.set(`data.${labels.join(".")}.value`, await evaluate(body.default, scope));
  }
  for (const [name, value] of moduleBlocks(module, "locals").flatMap(({ body }) => Object.entries(body))) {
    scope.set(`local.${name}`, await evaluate(value, scope));
  }

  const tags: Tags = {};
  for (const [name, expression] of wanted) {
    const value = await evaluate(expression, scope);
    if (value === undefined) throw new Error(`The value of the tag "${name}" is not known.`);
    tags[name] = String(value);
  }
  return tags;
}
