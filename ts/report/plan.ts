// A report as the text of a Terraform plan. Terraform shows problems, settings and values itself.
import type { ReviewReport } from "./result.js";
import { changeSection, diffSection, harmSections, type Section } from "./sections.js";
import { blockLines, indented, textOf } from "./text.js";
import { describeWorkspaces } from "./verdict.js";
import { clipped, counted, type StyledLine } from "./words.js";

const MOST_HARMS = 10;
const MOST_DIFF_LINES = 60;
const LONGEST_LINE = 200;

/** Each has a diagnostic of its own, with the ways out. */
function brief(section: Section): Section {
  const items = section.items.slice(0, MOST_HARMS).map((it) => ({ ...it, body: it.body.slice(0, 1) }));
  const rest = section.items.length - items.length;
  return { ...section, items: rest > 0 ? [...items, { heading: `and ${rest} more`, body: [] }] : items };
}

function limited(lines: StyledLine[]): StyledLine[] {
  const shown = lines.slice(0, MOST_DIFF_LINES).map(({ text }) => ({ text: clipped(text, LONGEST_LINE) }));
  const rest = lines.length - shown.length;
  return rest > 0
    ? [...shown, { text: `… and ${counted(rest, "more line")}. \`cdktf-coder diff\` shows all.` }]
    : shown;
}

/** Of one template. Every line is indented, since Terraform wraps those that are not. */
export function planText(report: ReviewReport): string {
  const [template] = report.templates;
  // Any other verdict has said this.
  const isHarmful = template?.impact && ["blocked", "loss", "caution"].includes(template.level);
  const lines = [
    ...changeSection(report).items.flatMap(({ body }) => body.flatMap(blockLines)),
    ...(isHarmful ? [{ text: describeWorkspaces(template) }] : []),
    ...textOf(harmSections(report).map(brief), { isNamed: false }),
    ...limited(textOf([diffSection(report)], { isNamed: false })),
  ];
  return indented(lines)
    .map(({ text }) => text)
    .join("\n");
}
