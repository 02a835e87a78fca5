// A report as the sections that a reader meets, most important first. Text and Markdown only spell them.
// Every string here is plain text, and may hold anything that a user or a server wrote.
import type { Location } from "../core/api.js";
import { wordsFor } from "../core/words.js";
import { fileLines, summarize, variableLines } from "./diff.js";
import { effectOf, type Harm, harmsOf, isLoss, lineOf, problemsOf, subjectOf } from "./harms.js";
import type { ReviewReport, ShownDiagnostic, TemplateReport } from "./result.js";
import { describeWorkspaces } from "./verdict.js";
import { clipped, counted, type StyledLine } from "./words.js";

const LONGEST_SETTING = 200;

export interface Place {
  label: string;
  url?: string;
}

export type Block =
  | { text: string; place?: Place }
  | { list: string[] }
  | { code: StyledLine[]; language: string };

export interface Item {
  template?: string;
  severity?: "error" | "warning" | "note";
  heading: string;
  /** What `--fail-on` and `--silence` call it. */
  code?: string;
  /** The one line to keep where there is no room for the body, which repeats it. */
  gist?: string;
  body: Block[];
}

export interface Section {
  title: string;
  /** What one item is, and several. */
  nouns: [string, string];
  items: Item[];
  isFolded?: boolean;
}

/** A sentence on how this front end takes an acceptance, beside the line to paste. */
export type HowToAccept = (accept: string) => string;

function placeOf(location: Location | undefined, url?: string, isGone = false): Place | undefined {
  if (!location) return undefined;
  const line = [location.file, location.line].filter(Boolean).join(":");
  return { label: isGone ? `${line}, before the change` : line, url };
}

/** In a detail, what is indented is code. */
function blocksOf(detail: string, language: string): Block[] {
  const runs = detail.match(/^(?: {2}.*(?:\n|$))+|^.+/gm) ?? [];
  return runs.map((run) => {
    if (!run.startsWith("  ")) return { text: run };
    const lines = run.trimEnd().split("\n");
    return { code: lines.map((line) => ({ text: line.slice(2) })), language };
  });
}

function acceptance({ risk, kind }: Harm, howToAccept?: HowToAccept): Block[] {
  const { id, accept, accepted, addedAcceptance, paste } = risk;
  if (addedAcceptance) {
    const reach =
      addedAcceptance === id ? " It has no digest, so it lets every later change through too." : "";
    return [{ text: `This change adds the acceptance ${addedAcceptance}.${reach}` }];
  }
  if (accepted) return [{ text: `Accepted: ${accept}` }];
  if (kind !== "new") return [];
  const flag = howToAccept ? [{ text: howToAccept(accept) }] : [];
  if (!paste) return flag;
  const lines = paste.text.split("\n").map((text) => ({ text }));
  const lead = howToAccept ? "Or add this to" : "If the harm is meant, add this to";
  return [...flag, { text: `${lead} ${paste.into}:` }, { code: lines, language: paste.language }];
}

/** What makes it more urgent, or less. */
function remarks({ risk, kind }: Harm, { impact }: TemplateReport): string[] {
  const { automaticCount, outcome, settledBy, count } = risk;
  const cannotUpdate = !!count && (outcome === "stuck" || outcome === "asks");
  return [
    automaticCount && `${automaticCount} of them ${automaticCount === 1 ? "has" : "have"} automatic updates.`,
    cannotUpdate &&
      impact?.requiresActiveVersion &&
      "The template requires the active version, so they could not start either.",
    kind === "new" && settledBy && "This is judged again once the version is built.",
  ].filter((it) => typeof it === "string");
}

/** What a rollout can do in the owners' place. */
function rolloutAdvice(risk: Harm["risk"]): Block[] {
  const { outcome, asksFor = [], renamedTo, leftToRollout } = risk;
  if (renamedTo) {
    const how = wordsFor("carry", `${subjectOf(risk)}=${renamedTo}`);
    const text = leftToRollout
      ? `This run's rollout carries the value to "${renamedTo}".`
      : `A rollout can carry the value over, with ${how}.`;
    return [{ text }];
  }
  if (outcome !== "asks" || asksFor.length === 0) return [];
  const how = asksFor.map((name) => wordsFor("answer", `${name}=VALUE`)).join(" or ");
  return [
    {
      text: leftToRollout
        ? "This run's rollout is given an answer for them."
        : `A rollout can answer for them, with ${how}.`,
    },
  ];
}

function waysOut(harm: Harm, howToAccept?: HowToAccept): Block[] {
  const { risk, kind } = harm;
  if (risk.accepted) return acceptance(harm, howToAccept);
  if (kind === "dormant") return [];
  if (risk.leftToRollout) return rolloutAdvice(risk);
  return [...blocksOf(risk.detail, "hcl"), ...rolloutAdvice(risk), ...acceptance(harm, howToAccept)];
}

function severityOf({ stops, kind }: Harm): Item["severity"] {
  if (stops) return "error";
  return kind === "note" || kind === "dormant" ? "note" : "warning";
}

function itemOfHarm(harm: Harm, template: TemplateReport, howToAccept?: HowToAccept): Item {
  const { summary, url, accepted, names } = harm.risk;
  const { location, isGone } = lineOf(harm.risk);
  const severity = severityOf(harm);
  const remark = remarks(harm, template).join(" ");
  return {
    template: template.name,
    severity,
    heading: (accepted ? "accepted: " : "") + effectOf(harm, template),
    code: severity === "note" ? undefined : harm.code,
    gist: summary,
    body: [
      { text: summary, place: placeOf(location, url, isGone) },
      ...(remark ? [{ text: remark }] : []),
      ...(names ? [{ list: names }] : []),
      ...waysOut(harm, howToAccept),
    ],
  };
}

function itemOfProblem(problem: ShownDiagnostic, template?: string): Item {
  const { severity, summary, code, detail, location, url } = problem;
  const place = placeOf(location, url);
  const body = [...(place ? [{ text: "", place }] : []), ...blocksOf(detail, "text")];
  return { template, severity, heading: summary, code, body };
}

/** The losses, and the other risks. In each, what stops the run comes first. */
export function harmSections(report: ReviewReport, howToAccept?: HowToAccept): [Section, Section] {
  const all = report.templates.flatMap((template) => harmsOf(template).map((harm) => ({ template, harm })));
  const ordered = [...all.filter(({ harm }) => harm.stops), ...all.filter(({ harm }) => !harm.stops)];
  const items = (areLosses: boolean) =>
    ordered
      .filter(({ harm }) => isLoss(harm) === areLosses)
      .map(({ harm, template }) => itemOfHarm(harm, template, howToAccept));
  const losses = items(true);
  return [
    { title: "Losses", nouns: ["loss", "losses"], items: losses },
    {
      title: losses.length > 0 ? "Other risks" : "Risks",
      nouns: ["other risk", "other risks"],
      items: items(false),
    },
  ];
}

/** What a reader may have to act on. */
export function findingSections(report: ReviewReport, howToAccept?: HowToAccept): Section[] {
  const [losses, risks] = harmSections(report, howToAccept);
  const problems = [
    ...report.diagnostics.map((it) => itemOfProblem(it)),
    ...report.templates.flatMap((template) =>
      problemsOf(template, harmsOf(template)).map((it) => itemOfProblem(it, template.name)),
    ),
  ];
  const having = (wanted: Item["severity"]) => problems.filter(({ severity }) => severity === wanted);
  return [
    losses,
    { title: "Errors", nouns: ["error", "errors"], items: having("error") },
    risks,
    { title: "Warnings", nouns: ["warning", "warnings"], items: having("warning") },
  ];
}

/** The size of a template's change. Empty if there is none. */
export function describeChange({ files, variables, settings }: TemplateReport): string {
  return [
    files.length + variables.length > 0 && summarize({ files, variables }),
    settings.length > 0 && `${counted(settings.length, "setting")} changed.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** What would be done beside the files and variables, and what could not be compared. */
export function describeSteps({ notes, settings }: TemplateReport): string[] {
  const shown = (value: unknown) =>
    value === null ? "not set" : clipped(JSON.stringify(value), LONGEST_SETTING);
  return [...notes, ...settings.map((it) => `Set ${it.name}: ${shown(it.before)} → ${shown(it.after)}`)];
}

function itemOfChange(template: TemplateReport): Item {
  const { name, status, variables } = template;
  const list = describeSteps(template);
  const workspaces = describeWorkspaces(template);
  const change = describeChange(template);
  return {
    template: name,
    heading: `${status === "error" ? "blocked" : status}${workspaces && ` (${workspaces})`}`,
    body: [
      ...(change ? [{ text: change }] : []),
      ...(list.length > 0 ? [{ list }] : []),
      ...(variables.length > 0 ? [{ code: variables.flatMap(variableLines), language: "diff" }] : []),
    ],
  };
}

/** What would be done to each template, and what was learnt of its workspaces. */
export function changeSection({ templates }: ReviewReport): Section {
  const changed = templates.filter((it) => it.status !== "unchanged" || describeChange(it));
  return {
    title: "Changes",
    nouns: ["template's changes", "templates' changes"],
    items: changed.map(itemOfChange),
  };
}

export function diffSection({ templates }: ReviewReport): Section {
  const items = templates.flatMap(({ name, files }) =>
    files.map((file) => ({
      template: name,
      heading: `${file.path} (+${file.additions} -${file.deletions})`,
      body: [{ code: fileLines(file), language: "diff" }],
    })),
  );
  return { title: "Diffs", nouns: ["diff", "diffs"], items, isFolded: true };
}
