// Reads YAML as a JSON Schema says. It knows the keywords that scripts/own-file-schema.ts writes.
import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLMap } from "yaml";
import type { Diagnostic } from "../../core/index.js";
import type { YamlFile } from "../yaml-file.js";

export interface Schema {
  description?: string;
  type: string[];
  /** The texts that are allowed. */
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a map of keys",
  null: "empty",
};

/** A review gives each acceptance with its key, to paste at the end of the file. */
const REPEATABLE = "accept";

function typeOf(node: ParsedNode | null): string {
  if (isMap(node)) return "object";
  if (isSeq(node)) return "array";
  return isScalar(node) && node.value !== null ? typeof node.value : "null";
}

function adviceFor({ type }: Schema, found: string): string {
  if (found === "null") return type.includes("string") ? 'Give it a value, or write "".' : "Give it a value.";
  if (type.includes("array")) return "Write each item on a line of its own, after a hyphen and a space.";
  if (type.includes("object")) return "Write each `key: value` on a line of its own, indented.";
  if (type.includes("string")) return "If that is the text, put quotes around it.";
  return found === "string" ? "Write it with no quotes or unit." : "";
}

/** Problems name keys and lines, never a value. */
export class SchemaReader {
  readonly diagnostics: Diagnostic[] = [];
  /** Where each value is set, by its path, such as `accept.0`. */
  readonly offsets = new Map<string, number>();
  /** By their paths, so that a repeated key adds to its list. */
  readonly #lists = new Map<string, unknown[]>();

  constructor(private readonly file: YamlFile) {}

  /** Undefined for what is empty or at fault. Where text is allowed, a number is the text that was typed. */
  read(written: ParsedNode | null, schema: Schema, path: string[] = [], offset = 0): unknown {
    const name = path.join(".") || "the file";
    this.offsets.set(name, offset);
    const node = isAlias(written) ? (written.resolve(this.file.document) as ParsedNode | undefined) : written;
    if (node === undefined)
      return this.#refuse(
        "invalid-prop",
        `${name} is an alias with no anchor`,
        "Quote a text that starts with `*`.",
        offset,
      );

    const found = typeOf(node);
    if (!schema.type.includes(found)) {
      const wanted = schema.type.includes("string") ? ["string"] : schema.type.filter((it) => it !== "null");
      const summary = `${name} must be ${wanted.map((it) => TYPES[it]).join(", or ")}, but is ${TYPES[found] ?? "of another type"}`;
      return this.#refuse("invalid-prop", summary, adviceFor(schema, found), offset);
    }
    if (isMap(node)) return this.#readMap(node, schema, path);
    if (isSeq(node)) {
      const list = this.#lists.get(name) ?? [];
      this.#lists.set(name, list);
      for (const item of node.items)
        list.push(this.read(item, schema.items!, [...path, `${list.length}`], item.range[0]));
      return list;
    }
    if (!isScalar(node) || node.value === null) return undefined;
    if (schema.enum && !schema.enum.includes(node.source)) {
      const summary = `${name} must be ${schema.enum.map((it) => `"${it}"`).join(" or ")}`;
      return this.#refuse("invalid-setting", summary, "", offset);
    }
    return schema.type.includes("string") ? node.source : node.value;
  }

  #readMap({ items }: YAMLMap.Parsed, { properties, additionalProperties }: Schema, path: string[]): object {
    const seen = new Set<string>();
    const entries = items.map(({ key, value }) => {
      const [offset] = key.range;
      const name = isScalar(key) ? key.source : "";
      if (name === "" || name === "<<") {
        const summary = name === "" ? "a key is empty, or is not text" : "a merge key, <<, is not read";
        return this.#refuse("invalid-prop", summary, "Write each `key: value` out.", offset);
      }
      const whole = [...path, name].join(".");
      if (seen.has(name) && whole !== REPEATABLE)
        return this.#refuse("invalid-own-file", `${whole} is set twice`, "Remove one of the two.", offset);
      seen.add(name);
      const schema = properties && Object.hasOwn(properties, name) ? properties[name] : additionalProperties;
      if (typeof schema === "object")
        return [name, this.read(value, schema, [...path, name], offset)] as const;
      const known = `The keys there are ${Object.keys(properties ?? {}).join(", ")}.`;
      return this.#refuse("invalid-prop", `there is no key ${whole}`, known, offset);
    });
    return Object.fromEntries(entries.filter((it) => it !== undefined).filter(([, it]) => it !== undefined));
  }

  #refuse(code: string, summary: string, detail: string, offset: number): undefined {
    this.diagnostics.push({ ...this.file.problem(summary, detail, offset), code });
  }
}
