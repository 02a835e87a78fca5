// HashiCorp's own parser, as WebAssembly. It starts on first use, and parses each distinct text once.
import type { TFExpressionSyntaxTree } from "@cdktf/hcl2json";

/** A value in Terraform's JSON syntax, where every string is a template. */
export type Json = null | boolean | number | string | Json[] | Body;
export type Body = { [key: string]: Json };
export type Expression = TFExpressionSyntaxTree.ExpressionType;

const bodies = new Map<string, Promise<Body>>();
const expressions = new Map<string, Promise<Expression | null>>();

function once<T>(cache: Map<string, T>, key: string, make: () => T): T {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as T;
}

/** Rejects on a syntax error, with the file and line in the message. */
export function parseFile(path: string, text: string): Promise<Body> {
  return once(bodies, `${path}\0${text}`, async () => {
    try {
      if (path.endsWith(".json")) return JSON.parse(text) as Body;
      const { parse } = await import("@cdktf/hcl2json");
      return await parse(path, text);
    } catch (error) {
      const { message } = error as Error;
      throw new Error(/^parse config: \[(.*)\]$/s.exec(message)?.[1] ?? `${path}: ${message}`, {
        cause: error,
      });
    }
  });
}

/** A template string's syntax tree, or null if the parser cannot give one. */
export function parseTemplate(text: string): Promise<Expression | null> {
  return once(expressions, text, async () => {
    const { getExpressionAst } = await import("@cdktf/hcl2json");
    const quoted = /^\$\{.*\}$/s.test(text) && (await getExpressionAst("", `"${text}"`).catch(() => null));
    if (quoted) return quoted;
    // A heredoc takes quotes and line breaks as they are. Its own last line break is taken off again.
    const heredoc = `<<END_OF_TEMPLATE\n${text}\${""}\nEND_OF_TEMPLATE\n`;
    const tree = await getExpressionAst("", heredoc).catch(() => null);
    tree?.children.pop();
    return tree;
  });
}

/** The parser leaves `$${` and `%%{` as they are written. */
export function literalText(template: string): string {
  return template.replace(/([$%])\1\{/g, "$1{");
}

export function isBody(value: Json | undefined): value is Body {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The blocks of a type, each with this many labels. JSON allows a list or a lone object at every level. */
export function blocks(body: Body, type: string, labelCount = 0): { labels: string[]; body: Body }[] {
  const descend = (value: Json | undefined, labels: string[]): ReturnType<typeof blocks> =>
    [value].flat().flatMap((item) => {
      if (!isBody(item)) return [];
      if (labels.length === labelCount) return [{ labels, body: item }];
      return Object.entries(item).flatMap(([label, inner]) => descend(inner, [...labels, label]));
    });
  return descend(body[type], []);
}

/** Every string in a value, at any depth. */
export function strings(value: Json): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(strings) : [];
}
