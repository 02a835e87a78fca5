import { posix } from "node:path";
import type { Variable } from "../state.js";
import { evaluate } from "./evaluate.js";
import { blocks, isBody, literalText, parseFile, type Body, type Json } from "./hcl.js";
import type { Files } from "./unpack.js";

/** The configuration files of one directory, parsed, with overrides last. */
export type Module = { path: string; body: Body }[];

const OVERRIDE = /(^|[/_])override\.tf(\.json)?$/;

/** Rejects on the first syntax error. */
export function loadModule(files: Files, directory: string): Promise<Module> {
  const own = [...files]
    .filter(
      ([path]) => posix.dirname(path) === directory && /^[^.].*\.tf(\.json)?$/.test(posix.basename(path)),
    )
    .sort(([a], [b]) => Number(OVERRIDE.test(a)) - Number(OVERRIDE.test(b)) || (a < b ? -1 : 1));
  return Promise.all(
    own.map(async ([path, bytes]) => ({ path, body: await parseFile(path, bytes.toString()) })),
  );
}

export function moduleBlocks(module: Module, type: string, labelCount = 0) {
  return module.flatMap(({ path, body }) =>
    blocks(body, type, labelCount).map((block) => ({ path, ...block })),
  );
}

/** The names that more than one variable block declares, overrides aside. */
export function repeatedVariables(module: Module): string[] {
  const declared = moduleBlocks(module, "variable", 1).filter(({ path }) => !OVERRIDE.test(path));
  return declared
    .flatMap(({ labels }) => labels)
    .filter((name, index, names) => names.indexOf(name) !== index);
}

/** As Coder lists them, each with its default as its value. A later block of a name replaces the earlier. */
export async function declaredVariables(module: Module): Promise<Variable[]> {
  const variables = moduleBlocks(module, "variable", 1).map(async ({ path, labels: [name = ""], body }) => {
    const literal = (value: Json = null) => (path.endsWith(".json") ? value : unescape(value));
    const isExpression =
      !path.endsWith(".json") && typeof body.default === "string" && body.default.startsWith("${");
    const fallback =
      (isExpression ? await evaluate(body.default, new Map()) : undefined) ?? literal(body.default);
    const text = fallback === null ? "" : asText(fallback);
    return {
      name,
      description: asText(literal(body.description) ?? ""),
      type: asText(body.type ?? "").replace(/^\$\{(.*)\}$/s, "$1"),
      value: text,
      default_value: text,
      required: fallback === null,
      sensitive: body.sensitive === true,
    };
  });
  return [...new Map((await Promise.all(variables)).map((variable) => [variable.name, variable])).values()];
}

function unescape(value: Json): Json {
  if (typeof value === "string") return literalText(value);
  if (Array.isArray(value)) return value.map(unescape);
  return isBody(value)
    ? Object.fromEntries(Object.entries(value).map(([key, it]) => [literalText(key), unescape(it)]))
    : value;
}

export function asText(value: Json): string {
  return typeof value === "string" ? value : goJson(value);
}

/** Go sorts keys and escapes what is special in HTML. */
function goJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(goJson).join(",")}]`;
  if (isBody(value)) {
    const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    return `{${entries.map(([key, it]) => `${goJson(key)}:${goJson(it)}`).join(",")}}`;
  }
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, escape);
}
