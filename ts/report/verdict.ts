// What a reviewer most needs to know, in one sentence.
import { isError } from "../core/diagnostics.js";
import { effectOf, type Harm, harmsOf, isLoss, problemsOf } from "./harms.js";
import { type Level, LEVELS, type ShownDiagnostic, type TemplateFacts, type Verdict } from "./result.js";
import { clipped, counted, summarizeCounts } from "./words.js";

const LONGEST_REASON = 400;
const LONGEST_CAUSE = 200;
const LONGEST_NAME = 64;
const BLOCKED = "This cannot be published";

interface Finding {
  level: Level;
  lead: string;
  reason: string;
}

/** What was learnt of the workspaces. That all are fine never reads like that none was checked. */
export function describeWorkspaces(template: TemplateFacts): string {
  const { status, impact, unchecked, outcome } = template;
  if (impact)
    return summarizeCounts(impact.counts) + (impact.complete ? "" : ", as far as they could be read");
  if (outcome !== "fine") return `risk: ${outcome}`;
  if (unchecked) return `workspaces not checked, since ${unchecked}`;
  if (status === "new") return "no workspaces yet";
  return status === "changed" ? "no risk to any workspace" : "";
}

function worstOf(template: TemplateFacts): Finding {
  const { status, notes, unchecked, impact } = template;
  const harms = harmsOf(template);
  const problems = problemsOf(template, harms);
  const ofHarms = (level: Level, lead: string, test: (harm: Harm) => boolean) => {
    const [first, ...rest] = harms.filter(test);
    const more = rest.length > 0 ? ` (and ${counted(rest.length, "more risk")})` : "";
    if (!first) return undefined;
    const cause = clipped(first.risk.summary, LONGEST_CAUSE);
    return { level, lead, reason: `${effectOf(first, template)}, since ${cause}${more}` };
  };
  const ofProblem = (level: Level, lead: string, problem?: ShownDiagnostic) =>
    problem && { level, lead, reason: problem.summary };

  const harmful =
    ofHarms("blocked", BLOCKED, ({ stops }) => stops) ??
    ofProblem("blocked", BLOCKED, problems.find(isError)) ??
    ofHarms("loss", "Risks a loss", (it) => isLoss(it) && !it.risk.accepted) ??
    ofHarms("loss", "Passes with an accepted loss", isLoss) ??
    ofProblem(
      "loss",
      "Passes",
      problems.find(({ code }) => code === "risk-accepted"),
    ) ??
    ofHarms("caution", "Take care", ({ kind }) => kind === "new") ??
    ofHarms("caution", "Take care", ({ kind }) => kind === "old") ??
    ofProblem(
      "caution",
      "Take care",
      problems.find(({ code }) => code.startsWith("workspace-")),
    );
  if (harmful) return harmful;
  if (status === "removed")
    return { level: "caution", lead: "Take care", reason: `the template is removed (${notes.join("; ")})` };
  if (unchecked) return { level: "unchecked", lead: "Not checked", reason: unchecked };
  if (impact?.complete === false)
    return { level: "unchecked", lead: "Not fully checked", reason: "some workspaces could not be read" };
  if (status === "unchanged") return { level: "unchanged", lead: "No changes", reason: "" };
  const warnings = problems.length > 0 ? `; ${counted(problems.length, "warning")}` : "";
  return { level: "safe", lead: "Safe", reason: describeWorkspaces(template) + warnings };
}

function sentence({ level, lead, reason }: Finding, where = "", more = ""): Verdict {
  const short = clipped(reason, LONGEST_REASON);
  const text = level === "safe" ? `${lead} (${short})` : `${lead}: ${where}${short}${more}`;
  return { verdict: `${reason ? text : lead}.`, level };
}

export function verdictOfTemplate(template: TemplateFacts): Verdict {
  return sentence(worstOf(template));
}

/** `diagnostics` are those that concern no one template. */
export function verdictOfRun(templates: TemplateFacts[], diagnostics: ShownDiagnostic[]): Verdict {
  const findings = templates.map((template) => ({ template, ...worstOf(template) }));
  const level = LEVELS.find((it) => findings.some(({ level }) => level === it)) ?? "unchanged";
  const error = diagnostics.find(isError);
  if (error && level !== "blocked")
    return sentence({ level: "blocked", lead: "Failed", reason: error.summary });

  const [worst, ...alike] = findings.filter((it) => it.level === level);
  if (!worst || level === "unchanged")
    return { verdict: `No changes in ${counted(templates.length, "template")}.`, level };
  const name = clipped(worst.template.name, LONGEST_NAME);
  if (level !== "safe") {
    const more = alike.length > 0 ? `; see also ${counted(alike.length, "other template")}` : "";
    return sentence(worst, `in ${name}, `, more);
  }
  if (alike.length === 0) return { verdict: `Safe to publish ${name} (${worst.reason}).`, level };
  const total = [worst, ...alike].reduce(
    (sum, { template }) => sum + (template.impact?.counts.total ?? 0),
    0,
  );
  const proof = total > 0 ? `${counted(total, "workspace")} checked, all fine` : "no risk to any workspace";
  return { verdict: `Safe to publish ${alike.length + 1} templates (${proof}).`, level };
}
