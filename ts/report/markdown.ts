// A report as one comment for a pull request.
import { withoutWorkflowCommands } from "../core/workflow-commands.js";
import { codeSpan, fenced, htmlCode, prose } from "./escape.js";
import { type Candidate, fit } from "./fit.js";
import type { Level, ReviewReport } from "./result.js";
import {
  type Block,
  changeSection,
  diffSection,
  findingSections,
  type HowToAccept,
  type Item,
  type Section,
} from "./sections.js";
import { counted, visibleLines } from "./words.js";

/** GitHub refuses a comment of more than 65,536 characters. The rest is for titles and the closing note. */
const ROOM = 64_000;

const LEVEL_SIGNS: Record<Level, string> = {
  blocked: "🛑",
  loss: "⚠️",
  caution: "⚠️",
  unchecked: "❔",
  safe: "✅",
  unchanged: "✅",
};
const SIGNS = { error: "🛑 ", warning: "⚠️ ", note: "" };

export interface CommentOptions {
  /** The one that prints it. A workflow finds its own comment by this. */
  command: "review" | "diff";
  howToAccept?: HowToAccept;
}

function blockOf(block: Block): string {
  if ("code" in block)
    return fenced(visibleLines(block.code.map(({ text }) => text).join("\n")), block.language);
  if ("list" in block) return block.list.map((it) => `- ${prose(it)}`).join("\n");
  const { text, place } = block;
  if (!place) return prose(text);
  const where = place.url ? `[${codeSpan(place.label)}](${place.url})` : codeSpan(place.label);
  return text ? `${prose(text)} (${where})` : `At ${where}`;
}

function headingOf({ template, severity, heading }: Item): string {
  return (severity ? SIGNS[severity] : "") + (template ? `${codeSpan(template)}: ` : "") + prose(heading);
}

function candidateOf(item: Item, { isFolded }: Section): Candidate {
  const { template = "", heading, gist, body } = item;
  const paragraphs = (...parts: string[]) => withoutWorkflowCommands(`\n${parts.join("\n\n")}\n`);
  const blocks = body.map(blockOf);
  if (isFolded) {
    const opening = `<details><summary>${htmlCode(template)} ${htmlCode(heading)}</summary>`;
    return { group: template, full: paragraphs(opening, ...blocks, "</details>") };
  }
  return {
    group: template,
    full: paragraphs(`#### ${headingOf(item)}`, ...blocks),
    short: withoutWorkflowCommands(`- ${headingOf(item)}${gist ? `: ${prose(gist)}` : ""}\n`),
  };
}

export function commentOf(report: ReviewReport, { command, howToAccept }: CommentOptions): string {
  const opening = `<!-- cdktf-coder ${command} -->\n## ${LEVEL_SIGNS[report.level]} ${prose(report.verdict)}\n`;
  const sections = [...findingSections(report, howToAccept), changeSection(report), diffSection(report)];
  let room = ROOM - opening.length;
  const parts = [opening];
  const cuts: string[] = [];
  for (const section of sections) {
    const candidates = section.items.map((item) => candidateOf(item, section));
    // No diff takes room while something that matters more is cut.
    const { full, short, omitted } = fit(candidates, section.isFolded && cuts.length > 0 ? 0 : room);
    const shown = [...full, ...(short.length > 0 ? ["\n#### In short\n\n", ...short] : [])].join("");
    if (shown) parts.push(`\n### ${section.title}\n${shown}`);
    room -= shown.length;
    if (short.length > 0) cuts.push(`the details of ${counted(short.length, ...section.nouns)}`);
    if (omitted > 0) {
      cuts.push(counted(omitted, ...section.nouns));
      // What is left is too little for one more of these, and nothing of less weight gets it.
      room = 0;
    }
  }
  if (cuts.length > 0)
    parts.push(`\n---\n\nThis did not fit here: ${cuts.join(", ")}. \`cdktf-coder ${command}\` shows all.\n`);
  return parts.join("").trimEnd();
}
