// A review as text and as JSON.
import { type Diagnostic, formatDiagnostic, isError } from "../../core/index.js";
import type { Reviewed } from "../../engine/operations/review/index.js";
import { fileLines, summarize, variableLines } from "./diff-text.js";
import { causeLines, countOutcomes, isOfListedHarm, riskLines, summarizeImpact } from "./risk-text.js";
import { counted, styled, type StyledLine, table, visible, visibleLines } from "./terminal.js";

export interface Naming {
  /** List the workspaces and their owners under each cause. */
  names?: boolean;
}

export function isQuiet({ status, diagnostics }: Reviewed): boolean {
  return status === "unchanged" && diagnostics.length === 0;
}

export function headline(all: Reviewed[]): string {
  const counts = [...new Set(all.map(({ status }) => status))].map(
    (status) => `${all.filter((it) => it.status === status).length} ${status}`,
  );
  return `${counted(all.length, "template")}: ${counts.join(", ")}.`;
}

/** It holds no text of the user's. */
export function gist(template: Reviewed): [change: string, workspaces: string] {
  const { diff, impact, outcome, status, settings, accepted } = template;
  const change = [
    diff?.publishes && summarize(diff),
    settings.length > 0 && `${counted(settings.length, "setting")}.`,
  ].filter(Boolean);
  const risk = outcome === "fine" ? (status === "changed" ? "no risk" : "") : `risk: ${outcome}`;
  const harm = impact?.workspaces ? summarizeImpact(impact.workspaces) : risk;
  return [
    change.join(" "),
    accepted.length > 0 ? `${harm} (${counted(new Set(accepted).size, "risk")} accepted)` : harm,
  ];
}

function indented(text: string): StyledLine[] {
  return visibleLines(text)
    .split("\n")
    .map((line) => ({ text: ` ${line}` }));
}

export function problemLines(diagnostics: readonly Diagnostic[]): StyledLine[] {
  return diagnostics.flatMap((it) => indented(`${formatDiagnostic(it)} [${it.code}]`));
}

function section(title: string, lines: StyledLine[]): StyledLine[] {
  return lines.length > 0 ? [{ text: title, style: "bold" }, ...lines] : [];
}

/** All but the files. What matters most comes first. */
export function summaryLines(template: Reviewed, naming: Naming): StyledLine[] {
  const { diff, impact, accepted, settings, notes, diagnostics } = template;
  // The causes follow, each with its way out.
  const problems = diagnostics.flatMap((it) => {
    if (!isOfListedHarm(it)) return it;
    return isError(it) ? { ...it, detail: "" } : [];
  });
  const unfelt = (diff?.risks ?? []).filter(({ id }) => !impact?.causes.some(({ risk }) => risk.id === id));
  return [
    ...section("Problems", problemLines(problems)),
    ...section("Impact", impact ? causeLines(impact, naming) : []),
    ...(impact?.workspaces
      ? section("Risks that no workspace has today", riskLines(unfelt))
      : section("Risks", riskLines(unfelt, accepted))),
    ...section(
      "Settings",
      settings.map(({ name, before, after }) => ({
        text: visible(` ${name}: ${JSON.stringify(before)} → ${JSON.stringify(after)}`),
      })),
    ),
    ...section("Variables", diff?.variables.flatMap(variableLines) ?? []),
    ...section("Notes", notes.flatMap(indented)),
  ];
}

/** The lines of each changed file. */
export function filesOf({ status, diff }: Reviewed): StyledLine[][] {
  return status === "unchanged" ? [] : (diff?.files.map(fileLines) ?? []);
}

export function renderText(all: Reviewed[], naming: Naming): string[] {
  const details = all
    .filter((it) => !isQuiet(it))
    .flatMap((it) =>
      styled([
        { text: visible(`== ${it.name}: ${it.status}`), style: "bold" },
        ...summaryLines(it, naming),
        ...filesOf(it).flat(),
        { text: "" },
      ]),
    );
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

export function toJson(template: Reviewed): object {
  const { name, status, outcome, diff, accepted, settings, notes, impact, diagnostics } = template;
  return {
    name,
    status,
    outcome,
    settings,
    notes,
    diagnostics,
    publishes: diff?.publishes ?? null,
    files: diff?.files ?? [],
    variables: diff?.variables ?? [],
    risks: diff?.risks.map((risk) => ({ ...risk, accepted: accepted.includes(risk.id) })) ?? [],
    impact: impact?.workspaces
      ? {
          counts: { total: impact.workspaces.length, ...countOutcomes(impact.workspaces) },
          causes: impact.causes.map(({ risk, isAccepted, workspaces }) => ({
            ...risk,
            accepted: isAccepted,
            count: workspaces.length,
          })),
        }
      : null,
  };
}
