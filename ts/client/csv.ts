/** One CSV record, which is how Coder's CLI reads a list from a flag or a variable. Undefined if a quote is misplaced. */
export function splitCsv(text: string): string[] | undefined {
  const field = /(?:"((?:[^"]|"")*)"|([^",]*))(?:,|$)/y;
  const items: string[] = [];
  while (field.lastIndex < text.length) {
    const match = field.exec(text);
    if (!match) return undefined;
    items.push(match[1]?.replaceAll('""', '"') ?? match[2] ?? "");
  }
  return items.filter((item) => item.trim());
}
