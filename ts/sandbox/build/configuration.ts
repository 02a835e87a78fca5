// What a version's Terraform comes to for one workspace. It follows `count` and local modules, but not
// `for_each`, `dynamic` blocks or a module's inputs.
import { posix } from "node:path";
import type { Transition, Version } from "../state.js";
import { evaluate, typed, type Scope } from "./evaluate.js";
import { blocks, isBody, type Body, type Json } from "./hcl.js";
import { asText, loadModule, moduleBlocks, type Module } from "./module.js";
import { unpack, type Files } from "./unpack.js";

export interface Parameter {
  name: string;
  type: string;
  formType: string;
  mutable: boolean;
  ephemeral: boolean;
  default?: string;
  options: string[];
  validation?: { min?: number; max?: number; regex?: string; monotonic?: string; error?: string };
}

export interface Instance {
  type: string;
  name: string;
  address: string;
  body: Body;
  text: (value: Json | undefined) => Promise<string | undefined>;
}

export interface Configuration {
  parameters: Parameter[];
  presets: { name: string; values: Record<string, string>; prebuilds?: number }[];
  externalAuth: { id: string; optional: boolean }[];
  resources: Instance[];
  /** The blocks that have `prevent_destroy`, whether or not they have an instance. */
  guarded: string[];
  moves: Map<string, string>;
}

/** The inside of `${…}`. */
export function reference(value: Json | undefined): string {
  return asText(value ?? "").replace(/^\$\{(.*)\}$/s, "$1");
}

const unpacked = new WeakMap<Version, Files>();

export async function configure(
  version: Version,
  values: Record<string, string>,
  transition: Transition,
): Promise<Configuration> {
  const found: Configuration = {
    parameters: [],
    presets: [],
    externalAuth: [],
    resources: [],
    guarded: [],
    moves: new Map(),
  };
  const files = unpacked.get(version) ?? unpack(version.job.file.bytes);
  unpacked.set(version, files);
  const scope: Scope = new Map(
    version.variables.map(({ name, type, value }) => [`var.${name}`, typed(type, value)]),
  );
  await new Reader(files, found, values, transition === "start").module(".", "", scope);
  return found;
}

class Reader {
  constructor(
    private readonly files: Files,
    private readonly found: Configuration,
    private readonly values: Record<string, string>,
    private readonly isStarting: boolean,
  ) {}

  async module(folder: string, prefix: string, scope: Scope): Promise<void> {
    const module = await loadModule(this.files, folder);
    const text = async (value: Json | undefined) => {
      if (typeof value === "object") return value === null ? undefined : asText(value);
      return (await evaluate(value, scope))?.toString();
    };
    const keysOf = async ({ count }: Body) =>
      count === undefined
        ? [""]
        : Array.from({ length: Number((await text(count)) ?? 1) }, (_, at) => `[${at}]`);
    await this.#data(module, scope, text, keysOf);

    for (const {
      labels: [type = "", name = ""],
      body,
    } of moduleBlocks(module, "resource", 2)) {
      const block = `${prefix}${type}.${name}`;
      if (blocks(body, "lifecycle")[0]?.body.prevent_destroy) this.found.guarded.push(block);
      for (const key of await keysOf(body))
        this.found.resources.push({ type, name, address: block + key, body, text });
    }
    for (const { body } of moduleBlocks(module, "moved"))
      this.found.moves.set(prefix + reference(body.from), prefix + reference(body.to));
    for (const { labels, body } of moduleBlocks(module, "module", 1)) {
      const source = asText(body.source ?? "");
      for (const key of source.startsWith(".") ? await keysOf(body) : [])
        await this.module(posix.join(folder, source), `${prefix}module.${labels[0]}${key}.`, new Map());
    }
  }

  async #data(
    module: Module,
    scope: Scope,
    text: Instance["text"],
    keysOf: (body: Body) => Promise<string[]>,
  ) {
    const locals = moduleBlocks(module, "locals").flatMap(({ body }) => Object.entries(body));
    const readLocals = async () => {
      for (const [name, value] of locals) scope.set(`local.${name}`, await evaluate(value, scope));
    };
    await readLocals();
    for (const { labels, body } of moduleBlocks(module, "data", 2)) {
      const [type, address] = [labels[0], `data.${labels.join(".")}`];
      if ((await keysOf(body)).length === 0) continue;
      if (type === "coder_workspace") {
        scope.set(`${address}.start_count`, Number(this.isStarting));
      } else if (type === "coder_parameter") {
        const parameter = await readParameter(body, text);
        this.found.parameters.push(parameter);
        scope
          .set(`${address}.value`, this.values[parameter.name] ?? parameter.default)
          .set(`${address}.name`, parameter.name);
      } else if (type === "coder_workspace_preset") {
        const pairs = Object.entries(isBody(body.parameters) ? body.parameters : {});
        const values = await Promise.all(
          pairs.map(async ([name, value]) => [await text(name), await text(value)]),
        );
        this.found.presets.push({
          name: (await text(body.name)) ?? "",
          values: Object.fromEntries(values) as Record<string, string>,
          prebuilds: blocks(body, "prebuilds").map((it) => Number(it.body.instances))[0],
        });
      } else if (type === "coder_external_auth") {
        this.found.externalAuth.push({ id: (await text(body.id)) ?? "", optional: body.optional === true });
      }
    }
    await readLocals();
  }
}

async function readParameter(body: Body, text: Instance["text"]): Promise<Parameter> {
  return {
    name: (await text(body.name)) ?? "",
    type: (await text(body.type)) ?? "string",
    formType: (await text(body.form_type)) ?? "",
    mutable: (await text(body.mutable)) === "true",
    ephemeral: (await text(body.ephemeral)) === "true",
    default: await text(body.default),
    options: await Promise.all(
      blocks(body, "option").map(async ({ body }) => (await text(body.value)) ?? ""),
    ),
    validation: blocks(body, "validation")[0]?.body,
  };
}
