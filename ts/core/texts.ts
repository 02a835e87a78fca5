// Edits every text of plain data, however deep it lies. It is not part of the public API.

/** These keys hold words of our own, which a secret can equal only by chance. */
const OWN_WORDS = new Set("code format kind level origin outcome severity shown status".split(" "));

export type Edit = (text: string) => string;

/** What else changes in an object. */
type Amend = (object: object, edit: Edit) => object;

function edited(value: unknown, edit: Edit, amend?: Amend): unknown {
  if (typeof value === "string") return edit(value);
  if (Array.isArray(value)) return value.map((it) => edited(it, edit, amend));
  if (!value || typeof value !== "object" || value instanceof Uint8Array) return value;
  const parts = Object.entries(value).map(
    ([key, it]) => [key, OWN_WORDS.has(key) ? it : edited(it, edit, amend)] as const,
  );
  return { ...Object.fromEntries(parts), ...amend?.(value, edit) };
}

/** A copy of `data`. `editAll` is called once, and gives the texts back in their order. */
export function withTextsEdited<T>(data: T, editAll: (texts: string[]) => string[], amend?: Amend): T {
  const found = new Set<string>();
  edited(data, (text) => (found.add(text), text), amend);
  const results = editAll([...found]);
  const replacements = new Map([...found].map((text, at) => [text, results[at]!]));
  return edited(data, (text) => replacements.get(text)!, amend) as T;
}
