// Sections as lines for a terminal or a Terraform plan.
import type { Block, Item, Section } from "./sections.js";
import { type Style, type StyledLine, visible, visibleLines } from "./words.js";

const STYLES: Record<NonNullable<Item["severity"]>, Style> = {
  error: "red",
  warning: "yellow",
  note: "dim",
};

export function indented(lines: StyledLine[]): StyledLine[] {
  return lines.map((line) => ({ ...line, text: line.text && `  ${line.text}` }));
}

export function blockLines(block: Block): StyledLine[] {
  if ("code" in block)
    return indented(block.code.map((line) => ({ ...line, text: visibleLines(line.text) })));
  if ("list" in block) return block.list.map((it) => ({ text: `- ${visible(it)}` }));
  const { text, place } = block;
  if (!place) return [{ text: visible(text) }];
  return [{ text: visible(text ? `${text} (${place.label})` : `at ${place.label}`) }];
}

function itemLines({ template, severity, heading, code, body }: Item, isNamed: boolean): StyledLine[] {
  const text =
    [severity, isNamed && template, heading].filter(Boolean).join(": ") + (code ? ` [${code}]` : "");
  return [
    { text: visible(text), style: severity ? STYLES[severity] : "bold" },
    ...indented(body.flatMap(blockLines)),
  ];
}

/** A terminal folds nothing, and a diff names its file itself. */
function foldedLines({ template, body }: Item, at: number, all: Item[], isNamed: boolean): StyledLine[] {
  const lines = body.flatMap((block) => ("code" in block ? block.code : []));
  const isFirst = isNamed && template !== all[at - 1]?.template;
  return isFirst ? [{ text: visible(`== ${template}`), style: "bold" }, ...lines] : lines;
}

/** Each section that has items, after an empty line. `isNamed` says whether an item names its template. */
export function textOf(sections: Section[], { isNamed = true } = {}): StyledLine[] {
  return sections
    .filter(({ items }) => items.length > 0)
    .flatMap(({ title, items, isFolded }): StyledLine[] => [
      { text: "" },
      { text: title, style: "bold" },
      ...(isFolded
        ? items.flatMap((item, at) => foldedLines(item, at, items, isNamed))
        : indented(items.flatMap((item) => itemLines(item, isNamed)))),
    ]);
}
