// A review as one comment for a pull request. Whatever comes from a template is inside a code fence.
import type { Diagnostic } from "../../core/index.js";
import type { Reviewed } from "../../engine/operations/review/index.js";
import { fenced, lengthOf, MAX_LENGTH } from "./diff-markdown.js";
import { filesOf, gist, headline, isQuiet, type Naming, problemLines, summaryLines } from "./review.js";
import { counted, type StyledLine } from "./terminal.js";

/** By which a workflow finds its own comment. */
const MARKER = "<!-- cdktf-coder review -->";
const MOST_ROWS = 100;
const LONGEST_NAME = 64;
const ROOM_FOR_RUN = 4000;
const CLOSING = ["", "</details>"];

/** Only what Coder allows in a name is kept, so nothing in it is Markdown. */
function safeName({ name }: Reviewed): string {
  return name.slice(0, LONGEST_NAME).replace(/[^\w. -]/g, "?");
}

function opening(template: Reviewed): string[] {
  const isOpen = template.status === "error" || template.outcome !== "fine";
  return [
    "",
    `<details${isOpen ? " open" : ""}><summary><code>${safeName(template)}</code>: ${template.status}</summary>`,
  ];
}

function block(lines: StyledLine[]): string[] {
  return lines.length > 0 ? fenced(lines.map(({ text }) => text)) : [];
}

/** As many of the lines as fit, which are the worst ones, and a count of the rest. */
function shortened(lines: StyledLine[], room: number): string[] {
  const whole = block(lines);
  if (lengthOf(whole) <= room) return whole;
  const rest = (count: number) => ({ text: ` … and ${counted(count, "more line")}` });
  const fences = lengthOf(whole) - lengthOf(lines.map(({ text }) => text));
  let left = room - fences - lengthOf([rest(lines.length).text]);
  const count = lines.findIndex(({ text }) => (left -= text.length + 1) < 0);
  return count > 0 ? block([...lines.slice(0, count), rest(lines.length - count)]) : [];
}

/** Every template's summary goes in before any file does. */
export function renderMarkdown(all: Reviewed[], ofRun: Diagnostic[], naming: Naming): string[] {
  const listed = all.filter((it) => !isQuiet(it));
  const shown = listed.slice(0, MOST_ROWS);
  const rows = shown.map((it) => `| ${[`\`${safeName(it)}\``, it.status, ...gist(it)].join(" | ")} |`);
  const head = [
    MARKER,
    `**${headline(all)}**`,
    ...(rows.length > 0
      ? ["", "| Template | Status | Change | Workspaces |", "| --- | --- | --- | --- |", ...rows]
      : []),
    ...shortened(problemLines(ofRun), ROOM_FOR_RUN),
  ];
  let room = MAX_LENGTH - lengthOf([...head, ...shown.flatMap((it) => [...opening(it), ...CLOSING])]);
  let omitted = listed.length - shown.length;

  const sections = shown.map((template) => {
    const summary = summaryLines(template, naming);
    return { template, summary, length: lengthOf(block(summary)), kept: [] as string[] };
  });
  // From the shortest up, so that each leaves to the longer ones what it does not need of an equal share.
  sections
    .toSorted((a, b) => a.length - b.length)
    .forEach((section, at) => {
      section.kept = shortened(section.summary, room / (sections.length - at));
      room -= lengthOf(section.kept);
    });
  const cutShort = sections.filter(({ kept, length }) => lengthOf(kept) !== length).length;
  omitted += cutShort;
  for (const { template, kept } of sections) {
    for (const file of filesOf(template).map(block)) {
      if (cutShort > 0 || lengthOf(file) > room) {
        omitted++;
      } else {
        room -= lengthOf(file);
        kept.push(...file);
      }
    }
  }

  const body = sections.flatMap(({ template, kept }) =>
    kept.length > 0 ? [...opening(template), ...kept, ...CLOSING] : [],
  );
  const rest = ["", `${counted(omitted, "part")} did not fit here. \`cdktf-coder review\` shows all.`];
  return [...head, ...body, ...(omitted > 0 ? rest : [])];
}
