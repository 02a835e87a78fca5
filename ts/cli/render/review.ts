// A review as text, Markdown and JSON.
import { formatDiagnostic } from "../../core/index.js";
import { fenced, lengthOf, MAX_LENGTH } from "./diff-markdown.js";
import { fileLines, summarize, variableLines } from "./diff-text.js";
import { causeLines, countOutcomes, riskLines, summarizeImpact } from "./risk-text.js";
import { counted, styled, type StyledLine, table, visible, visibleLines } from "./terminal.js";
import type { Reviewed } from "../review/reviewing.js";

/** By which a workflow finds its own comment. */
const MARKER = "<!-- cdktf-coder review -->";
const MOST_ROWS = 100;
const LONGEST_NAME = 64;

const isQuiet = ({ status, diagnostics }: Reviewed) => status === "unchanged" && diagnostics.length === 0;

export function headline(all: Reviewed[]): string {
  const counts = [...new Set(all.map(({ status }) => status))].map(
    (status) => `${all.filter((it) => it.status === status).length} ${status}`,
  );
  return `${counted(all.length, "template")}: ${counts.join(", ")}.`;
}

/** It holds no text of the user's. */
function gist({ diff, impact, outcome, status, settings }: Reviewed): [change: string, workspaces: string] {
  const change = [
    diff?.publishes && summarize(diff),
    settings.length > 0 && `${counted(settings.length, "setting")}.`,
  ].filter(Boolean);
  const risk = outcome === "fine" ? (status === "changed" ? "no risk" : "") : `risk: ${outcome}`;
  return [change.join(" "), impact?.workspaces ? summarizeImpact(impact.workspaces) : risk];
}

/** What matters most comes first: problems, harm and settings, and then each file. */
function blocks({
  diff,
  impact,
  settings,
  notes,
  diagnostics,
  status,
}: Reviewed): [summary: StyledLine[], ...files: StyledLine[][]] {
  const section = (title: string, lines: StyledLine[]): StyledLine[] =>
    lines.length > 0 ? [{ text: title, style: "bold" }, ...lines] : [];
  const plain = (text: string) =>
    visibleLines(text)
      .split("\n")
      .map((line) => ({ text: ` ${line}` }));
  const harms = impact?.workspaces ? ["workspace-"] : [];
  const problems = diagnostics.filter(
    (it) => it.severity === "error" || !harms.some((start) => it.code.startsWith(start)),
  );
  const unfelt = (diff?.risks ?? []).filter(({ id }) => !impact?.causes.some(({ risk }) => risk.id === id));
  const summary = [
    ...section(
      "Problems",
      problems.flatMap((it) => plain(`${formatDiagnostic(it)} [${it.code}]`)),
    ),
    ...section("Impact", impact ? causeLines(impact) : []),
    ...section(impact?.workspaces ? "Risks that no workspace has today" : "Risks", riskLines(unfelt)),
    ...section(
      "Settings",
      settings.map(({ name, before, after }) => ({
        text: visible(` ${name}: ${JSON.stringify(before)} → ${JSON.stringify(after)}`),
      })),
    ),
    ...section("Variables", diff?.variables.flatMap(variableLines) ?? []),
    ...section("Notes", notes.flatMap(plain)),
  ];
  return [summary, ...(status === "unchanged" ? [] : (diff?.files.map(fileLines) ?? []))];
}

export function renderText(all: Reviewed[]): string[] {
  const details = all
    .filter((it) => !isQuiet(it))
    .flatMap((it) => [
      ...styled([{ text: visible(`== ${it.name}: ${it.status}`), style: "bold" }, ...blocks(it).flat()]),
      "",
    ]);
  return [
    ...details,
    ...table([
      ["TEMPLATE", "STATUS", "CHANGE", "WORKSPACES"],
      ...all.map((it) => [it.name, it.status, ...gist(it)]),
    ]),
    "",
    headline(all),
  ];
}

/** Only what Coder allows in a name is kept, so nothing in it is Markdown. */
function code(name: string): string {
  return `\`${name.slice(0, LONGEST_NAME).replace(/[^\w. -]/g, "?")}\``;
}

/** It fits one comment. Every template's summary goes in before any file does. */
export function renderMarkdown(all: Reviewed[]): string[] {
  const listed = all.filter((it) => !isQuiet(it));
  const shown = listed.slice(0, MOST_ROWS);
  const rows = shown.map((it) => `| ${[code(it.name), it.status, ...gist(it)].join(" | ")} |`);
  const head = [
    MARKER,
    `**${headline(all)}**`,
    ...(rows.length > 0
      ? ["", "| Template | Status | Change | Workspaces |", "| --- | --- | --- | --- |", ...rows]
      : []),
  ];

  const sections = shown.map((it) => {
    const [summary, ...files] = blocks(it).map((block) => block.map(({ text }) => text));
    const isOpen = it.status === "error" || it.outcome !== "fine";
    const opening = [
      "",
      `<details${isOpen ? " open" : ""}><summary><code>${code(it.name).slice(1, -1)}</code>: ${it.status}</summary>`,
    ];
    return { opening, summary: summary!, files, kept: [] as string[] };
  });
  const closing = ["", "</details>"];
  let room =
    MAX_LENGTH - lengthOf(head) - lengthOf(sections.flatMap(({ opening }) => [...opening, ...closing]));
  let omitted = listed.length - shown.length;
  const keep = (kept: string[], lines: string[]) => {
    const block = fenced(lines);
    if (lengthOf(block) > room) return void omitted++;
    room -= lengthOf(block);
    kept.push(...block);
  };
  for (const { kept, summary } of sections) if (summary.length > 0) keep(kept, summary);
  for (const { kept, files } of sections) for (const file of files) keep(kept, file);

  const body = sections.flatMap(({ opening, kept }) =>
    kept.length > 0 ? [...opening, ...kept, ...closing] : [],
  );
  return [
    ...head,
    ...body,
    ...(omitted > 0
      ? ["", `${counted(omitted, "part")} did not fit here. \`cdktf-coder review\` shows all.`]
      : []),
  ];
}

export function toJson(all: Reviewed[]): object {
  const templates = all.map(({ name, status, outcome, diff, settings, notes, impact, diagnostics }) => ({
    ...{ name, status, outcome, settings, notes, diagnostics },
    ...{
      publishes: diff?.publishes ?? null,
      files: diff?.files ?? [],
      variables: diff?.variables ?? [],
      risks: diff?.risks ?? [],
    },
    impact: impact?.workspaces
      ? {
          counts: { total: impact.workspaces.length, ...countOutcomes(impact.workspaces) },
          causes: impact.causes.map(({ risk, workspaces }) => ({ ...risk, count: workspaces.length })),
        }
      : null,
  }));
  return { templates };
}

