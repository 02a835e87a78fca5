import { parseDocument } from "htmlparser2";
import MarkdownIt from "markdown-it";
import { highlight, type Span } from "./highlight.js";

/** Markdown as data. The page builds its elements from this, so the browser never parses any of it. */
export type MarkdownNode =
  | string
  | { type: "element"; tag: string; children: MarkdownNode[]; href?: string; start?: number; alert?: string }
  | { type: "image"; source: string; alt: string }
  | { type: "code"; lines: Span[][] };

type HtmlNode = ReturnType<typeof parseDocument>["children"][number];

const parser = new MarkdownIt({ html: true, linkify: true });

const FRONT_MATTER = /^---\n([^]*?)\n---(?:\n|$)/;
const ALERT = /^\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\s*/i;
/** These keep nothing but their name and their children. Any other tag is shown as the text that it is. */
const TAGS = new Set(
  "a b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i ins kbd li ol p s span strong sub summary sup table tbody td tfoot th thead tr ul".split(
    " ",
  ),
);
const UNWRAPPED = new Set(["center", "picture", "source"]);

export function parseMarkdown(text: string): MarkdownNode[] {
  const frontMatter = FRONT_MATTER.exec(text);
  const html = parser.render(text.slice(frontMatter?.[0].length));
  const body = parseDocument(html).children.flatMap(toNodes);
  return frontMatter ? [code(frontMatter[1] ?? "", "yaml"), ...body] : body;
}

function code(text: string, language: string): MarkdownNode {
  return { type: "code", lines: highlight(text, language) ?? [[{ text, kind: "" }]] };
}

function textOf(node: HtmlNode): string {
  return "children" in node ? node.children.map(textOf).join("") : node.data;
}

/** Takes GitHub's `[!NOTE]` and the like off the start of a quotation, and gives the word. */
function takeAlert(children: MarkdownNode[]): string | undefined {
  const paragraph = children.find((child) => typeof child !== "string");
  const words = paragraph?.type === "element" ? paragraph.children : [];
  const [marker, alert] = (typeof words[0] === "string" && ALERT.exec(words[0])) || [];
  if (marker) words[0] = (words[0] as string).slice(marker.length);
  return alert?.toLowerCase();
}

function toNodes(node: HtmlNode): MarkdownNode[] {
  if (!("attribs" in node)) return node.nodeType === 3 ? [node.data] : [];
  const { name: tag, attribs } = node;
  if (tag === "img") return [{ type: "image", source: attribs.src ?? "", alt: attribs.alt ?? "" }];
  if (tag === "pre") {
    const inner = node.children.find((child) => "attribs" in child);
    return [code(textOf(node).replace(/\n$/, ""), inner?.attribs.class?.replace("language-", "") ?? "")];
  }
  const children = node.children.flatMap(toNodes);
  if (!TAGS.has(tag)) return UNWRAPPED.has(tag) ? children : [`<${tag}>`, ...children];
  const start = tag === "ol" ? Number(attribs.start ?? 1) : undefined;
  return [
    {
      type: "element",
      tag,
      children,
      href: attribs.href,
      start,
      alert: tag === "blockquote" ? takeAlert(children) : undefined,
    },
  ];
}
