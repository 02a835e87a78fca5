// A template's risks as a reviewer weighs them: whom each hits, and whether it stops the run.
import type { Location, Outcome, Risk } from "../core/api.js";
import { isError } from "../core/diagnostics.js";
import type { Cause, ShownDiagnostic, ShownRisk, TemplateFacts } from "./result.js";
import { counted } from "./words.js";

export interface Harm {
  risk: ShownRisk & Partial<Cause>;
  /**
   * `new` harm is this change's doing, and `old` harm the active version's too. No workspace has a `dormant`
   * risk, and a `note` hurts none.
   */
  kind: "new" | "old" | "dormant" | "note";
  /** That of the gate's diagnostic about it. */
  code: string;
  stops: boolean;
}

const FATES: Record<Outcome, string> = {
  stuck: "would be unable to update",
  "loses-data": "would lose data on update",
  "may-lose-data": "may lose data on update",
  asks: "would need an answer from the owner to update",
  unknown: "may or may not update safely",
  fine: "would lose a value that the owner chose",
};

/** These hit only the workspaces that have certain values of their subject. */
const REFUSES_VALUES: Risk["code"][] = [
  "option-removed",
  "options-added",
  "minimum-raised",
  "maximum-lowered",
  "pattern-changed",
  "type-changed",
];

export function isNote({ outcome, code }: Risk): boolean {
  return outcome === "fine" && code !== "value-lost";
}

/** The line that says most of it, and whether that is in the earlier version. */
export function lineOf({ location, gone, removedAt }: Risk): { location?: Location; isGone: boolean } {
  return { location: removedAt ?? location, isGone: !!(removedAt ?? gone) };
}

/** Such as a resource's address, or a parameter's name. */
export function subjectOf({ id, code }: Risk): string {
  return id.slice(code.length + 1);
}

export function isLoss({ kind, risk }: Harm): boolean {
  return kind === "new" && ["stuck", "loses-data", "may-lose-data"].includes(risk.outcome);
}

function kindOf(risk: Harm["risk"]): Harm["kind"] {
  if (isNote(risk)) return "note";
  if (risk.count === 0) return "dormant";
  return risk.newCount === 0 ? "old" : "new";
}

function codeOf(risk: ShownRisk, kind: Harm["kind"]): string {
  if (kind === "old") return "workspaces-behind";
  if (risk.accepted) return "risk-accepted";
  return `workspace-${risk.outcome === "fine" ? risk.code : risk.outcome}`;
}

/** Those that real workspaces have come first, and each part is worst first. */
export function harmsOf({ risks, impact, diagnostics }: TemplateFacts): Harm[] {
  const felt = new Set(impact?.causes.map(({ id }) => id));
  const count = impact?.complete ? 0 : undefined;
  const others = risks.filter(({ id }) => !felt.has(id)).map((risk) => ({ ...risk, count }));
  const errors = new Set(diagnostics.filter(isError).map(({ code }) => code));
  return [...(impact?.causes ?? []), ...others].map((risk) => {
    const kind = kindOf(risk);
    const code = codeOf(risk, kind);
    return { risk, kind, code, stops: (kind === "new" || kind === "old") && errors.has(code) };
  });
}

/** The diagnostics that say more than the harms do. A second one of a harm's code is about another entry. */
export function problemsOf({ diagnostics }: TemplateFacts, harms: readonly Harm[]): ShownDiagnostic[] {
  const said = new Set(harms.filter(({ kind }) => kind === "new" || kind === "old").map(({ code }) => code));
  return diagnostics.filter(({ code }) => !said.delete(code));
}

function whom(risk: Harm["risk"]): string {
  const { code, instances, count, newCount } = risk;
  if (count) return counted(newCount || count, "workspace");
  const subject = subjectOf(risk);
  if (instances?.length) return `workspaces that have ${subject}`;
  if (code === "value-lost") return `workspaces that set "${subject}"`;
  return REFUSES_VALUES.includes(code) ? `workspaces whose "${subject}" is no longer allowed` : "workspaces";
}

/** Such as `12 workspaces would lose data on update`. */
export function effectOf({ risk, kind }: Harm, { staged }: TemplateFacts): string {
  if (kind === "note") return risk.count ? `no harm to ${whom(risk)}` : "no harm to workspaces";
  if (kind === "dormant") return `no workspace has this today (one that did ${FATES[risk.outcome]})`;
  const effect = `${whom(risk)} ${FATES[risk.outcome]}`;
  if (kind === "old") return `${effect}, as with the active version`;
  return staged ? `${effect}, once the staged version is activated` : effect;
}
