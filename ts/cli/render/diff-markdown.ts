// A comparison as a comment for a pull request. Whatever comes from a template is inside a code fence.
import type { Diff } from "../../core/index.js";
import { fileLines, summarize, variableLines, verdict } from "./diff-text.js";
import { riskLines } from "./risk-text.js";
import { counted, visible } from "./terminal.js";

/** GitHub refuses a comment of more than 65,536 characters. */
export const MAX_LENGTH = 65_000;

/** `errors` counts those of the new side, which overrule the verdict. */
export function renderMarkdown(
  diff: Diff,
  labels: { before: string; after: string },
  errors: number,
  accepted: readonly string[],
): string[] {
  const outcome =
    errors > 0 ? `This has ${counted(errors, "error")} and cannot be published.` : verdict(diff);
  const harms = diff.risks.filter(({ outcome }) => outcome !== "fine").length;
  const lines = [
    `**${outcome}** ${summarize(diff)}${harms > 0 ? ` **${counted(harms, "risk")} to workspaces.**` : ""}`,
    ...fenced([`--- ${visible(labels.before)}`, `+++ ${visible(labels.after)}`]),
  ];
  const blocks = diff.files.map(fileLines);
  if (diff.variables.length > 0)
    blocks.unshift([{ text: "Variables" }, ...diff.variables.flatMap(variableLines)]);

  blocks.unshift(...diff.risks.map((risk) => riskLines([risk], accepted)));

  // A block that does not fit is left out whole, so that smaller ones after it are still shown.
  let room = MAX_LENGTH - lengthOf(lines);
  let omitted = 0;
  for (const block of blocks.map((block) => fenced(block.map(({ text }) => text)))) {
    if (lengthOf(block) > room) {
      omitted++;
    } else {
      room -= lengthOf(block);
      lines.push(...block);
    }
  }
  if (omitted > 0)
    lines.push("", `${counted(omitted, "change")} did not fit here. \`cdktf-coder diff\` shows all.`);
  return lines;
}

export function lengthOf(lines: string[]): number {
  return lines.reduce((length, line) => length + line.length + 1, 0);
}

/** Only a run of backticks as long as the opening one closes a fence, so it is longer than any inside. */
export function fenced(lines: string[]): string[] {
  const runs = lines.flatMap((line) => line.match(/`+/g) ?? []);
  const fence = "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return ["", `${fence}diff`, ...lines, fence];
}
