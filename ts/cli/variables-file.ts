// --variables-file: YAML, as `coder templates push` reads it, and with lists and maps. A scalar is the text that was typed.
import { isMap, isScalar, type ScalarTag } from "yaml";
import { type Diagnostic, encodeValue, failure, type JsonValue, type Location } from "../core/index.js";
import { QUOTE_IT, YamlFile, type YamlKind } from "./yaml-file.js";

const CODE = "invalid-value";
const NAME = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u;

/** In a list or a map, these keep their type. Any other number would not be written back as it was typed. */
const EXACT_SCALARS: ScalarTag[] = [
  {
    tag: "tag:yaml.org,2002:bool",
    default: true,
    test: /^(true|false)$/,
    resolve: (text) => text === "true",
  },
  {
    tag: "tag:yaml.org,2002:float",
    default: true,
    test: /^(?!-0$)-?(0|[1-9]\d{0,8})(\.\d{0,5}[1-9])?$/,
    resolve: (text) => Number(text),
  },
];
const KIND: YamlKind = {
  title: "the variables file",
  code: CODE,
  maxBytes: 1024 * 1024,
  schema: { schema: "failsafe", customTags: ["null", ...EXACT_SCALARS], merge: true },
  slips: [
    [
      /^[\w-]+ *=/m,
      "is written as name = value",
      "Write `name: value`. A tfvars file belongs in the template's folder.",
    ],
  ],
};
/** An alias may stand inside what it names. */
const DEEPEST = 64;

function toJson(value: unknown, depth = 0): JsonValue {
  if (depth > DEEPEST)
    throw failure(CODE, `the variables file nests deeper than the limit of ${DEEPEST} levels`);
  if (Array.isArray(value)) return value.map((item) => toJson(item, depth + 1));
  if (!(value instanceof Map)) return value as JsonValue;
  if ([...value.keys()].some((key) => typeof key === "object"))
    throw failure(CODE, "the variables file has a key that is empty, a list or a map", QUOTE_IT);
  return Object.fromEntries([...value].map(([key, item]) => [String(key), toJson(item, depth + 1)]));
}

export interface VariablesFile {
  values: Record<string, string>;
  /** Where each value is set. */
  places: Record<string, Location>;
  warnings: Diagnostic[];
}

export function readVariablesFile(path: string): VariablesFile {
  const file = new YamlFile(path, KIND);
  const { document } = file;
  let data: unknown;
  try {
    data = document.toJS({ mapAsMap: true }) ?? new Map();
  } catch {
    throw file.refused("has an alias that cannot be followed", "Quote a value that starts with `*`.");
  }
  const form = "Write it as YAML, one `name: value` a line.";
  if (!(data instanceof Map)) throw file.malformed("does not map names to values", form);

  const { contents } = document;
  const keys = isMap(contents) ? contents.items.map(({ key }) => key) : [];
  const offsets = new Map(keys.flatMap((key) => (isScalar(key) ? [[key.value, key.range[0]] as const] : [])));
  const offsetOf = (name: unknown) => offsets.get(name);
  const warnings: Diagnostic[] = [];
  const warn = (...about: Parameters<YamlFile["problem"]>) =>
    warnings.push({ ...file.problem(...about), severity: "warning", code: "empty-value" });
  if (data.size === 0) warn("the variables file sets nothing", "Check the step that writes it.");
  const pairs = [...(data as Map<unknown, unknown>)].map(([name, value]): [string, string] => {
    if (typeof name !== "string" || !NAME.test(name))
      throw file.malformed("has a key that is no variable's name", form, offsetOf(name));
    if (value !== null) return [name, encodeValue(toJson(value))];
    warn(`"${name}" is set to the empty string`, `Write "" to mean that. ${QUOTE_IT}`, offsetOf(name));
    return [name, ""];
  });
  const places = pairs.map(([name]) => [name, file.placeOf(offsetOf(name))] as const);
  return { values: Object.fromEntries(pairs), places: Object.fromEntries(places), warnings };
}
