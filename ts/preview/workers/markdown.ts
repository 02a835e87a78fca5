import MarkdownIt, { type Token } from "markdown-it";
import { highlight, type Span } from "./highlight.js";

/** Markdown as data. The page builds its elements from this, so no HTML is ever parsed. */
export type MarkdownNode =
  | string
  | { type: "element"; tag: string; children: MarkdownNode[]; href?: string; start?: number }
  | { type: "image"; source: string; alt: string }
  | { type: "code"; lines: Span[][] };

// HTML in the source stays text.
const parser = new MarkdownIt({ html: false, linkify: true });

const FRONT_MATTER = /^---\n([^]*?)\n---(?:\n|$)/;

export function parseMarkdown(text: string): MarkdownNode[] {
  const frontMatter = FRONT_MATTER.exec(text);
  const body = toNodes(parser.parse(text.slice(frontMatter?.[0].length), {}));
  return frontMatter ? [code(frontMatter[1] ?? "", "yaml"), ...body] : body;
}

function code(text: string, language: string): MarkdownNode {
  return { type: "code", lines: highlight(text, language) ?? [[{ text, kind: "" }]] };
}

function toNodes(tokens: Token[]): MarkdownNode[] {
  const root: MarkdownNode[] = [];
  const open: MarkdownNode[][] = [];
  for (const token of tokens) {
    const siblings = open.at(-1) ?? root;
    if (token.hidden) continue;
    if (token.nesting === -1) {
      open.pop();
    } else if (token.nesting === 1) {
      const children: MarkdownNode[] = [];
      const href = token.attrGet("href")?.toString();
      const start = token.tag === "ol" ? Number(token.attrGet("start") ?? 1) : undefined;
      siblings.push({ type: "element", tag: token.tag, children, href, start });
      open.push(children);
    } else {
      siblings.push(...leaves(token));
    }
  }
  return root;
}

function leaves(token: Token): MarkdownNode[] {
  switch (token.type) {
    case "inline":
      return toNodes(token.children ?? []);
    case "fence":
    case "code_block":
      return [code(token.content.replace(/\n$/, ""), token.info.trim().split(" ")[0] ?? "")];
    case "code_inline":
      return [{ type: "element", tag: "code", children: [token.content] }];
    case "image":
      return [{ type: "image", source: String(token.attrGet("src")), alt: token.content }];
    case "hr":
    case "hardbreak":
      return [{ type: "element", tag: token.tag, children: [] }];
    case "softbreak":
      return ["\n"];
    default:
      return [token.content];
  }
}
