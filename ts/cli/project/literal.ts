// Data as TypeScript source, in which text stays text.

const LINE_WIDTH = 100;
/** What could end a line or a comment, or hide or reorder code. */
const UNSEEN = /[\p{Cc}\p{Cf}\u2028\u2029]/gu;
/** The CDK takes these for its own tokens wherever it meets them, and has no escape for them. */
const TOKEN_LIKE = /\{TfToken\[|-\d\.\d+e\+\d{3}/;

export class Literals {
  /** Whether the code so far needs the CDK's `Fn`. */
  usesFn = false;

  /** An expression for `value` that starts on a line with this indent. Undefined properties are left out. */
  of(value: unknown, indent = ""): string {
    if (typeof value === "string") return this.#text(value);
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    const inner = `${indent}  `;
    const items = Array.isArray(value)
      ? value.map((item) => this.of(item, inner))
      : Object.entries(value).flatMap(([key, item]) =>
          item === undefined ? [] : [`${this.#key(key)}: ${this.of(item, inner)}`],
        );
    const line = Array.isArray(value) ? `[${items.join(", ")}]` : `{ ${items.join(", ")} }`;
    if (!line.includes("\n") && indent !== "" && indent.length + line.length < LINE_WIDTH - 30) return line;
    return [line[0], ...items.map((item) => `${inner}${item},`), indent + line.slice(-1)].join("\n");
  }

  #key(key: string): string {
    // Unless it is computed, this key sets the object's prototype.
    if (key === "__proto__" || TOKEN_LIKE.test(key)) return `[${this.#text(key)}]`;
    return /^[a-z_]\w*$/i.test(key) ? key : quoted(key);
  }

  #text(text: string): string {
    if (!TOKEN_LIKE.test(text)) return quoted(text);
    this.usesFn = true;
    return `Fn.base64decode("${Buffer.from(text).toString("base64")}")`;
  }
}

/** A string literal on one line, which is also safe in a `//` comment. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(UNSEEN, (unseen) => `\\u{${unseen.codePointAt(0)!.toString(16)}}`);
}
