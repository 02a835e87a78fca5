// The acceptances that a template carries itself, in its own file or its props.
import { basename } from "node:path";
import { judgeHarm } from "../../../core/gate.js";
import { type Diagnostic, isError, type Risk } from "../../../core/index.js";
import type { DesiredVersion } from "../../plan.js";
import type { Findings } from "./reviewed.js";
import type { Subject } from "./subject.js";

export function ownAcceptances(subject?: Subject, entry?: DesiredVersion): string[] {
  return [...(subject?.desired?.accept ?? []), ...(entry?.accept ?? [])];
}

/** The ids of the risks that these acceptances let through. */
export function acceptedBy(accept: readonly string[], risks: Risk[], template: string): string[] {
  return accept.length > 0 ? judgeHarm({ risks, accept, template }).accepted : [];
}

function isUnused({ code }: Diagnostic): boolean {
  return code === "accept-unused";
}

/**
 * Names each acceptance that matches nothing, at its line. The gate does not look at a template that is
 * unchanged, and among several it cannot tell a template's own acceptances from the run's.
 *
 * @param given Those of the run, if this template is its only one.
 */
export function withUnusedNamed(subject: Subject, findings: Findings, given: readonly string[]): Findings {
  const { name, desired, ownFile } = subject;
  const { entry, diff, used = [], accepted = [], diagnostics = [] } = findings;
  if (!diff || findings.unchecked || subject.diagnostics.some(isError)) return findings;

  const { risks } = diff;
  const open = [...new Set([...ownAcceptances(subject, entry), ...given])].filter((it) => !used.includes(it));
  const terms = { risks, template: name, strictness: desired?.strictness, isTested: !!entry?.test };
  const unused = open.flatMap((text) => {
    const line = ownFile?.accept.find((it) => it.text === text)?.line;
    const location = ownFile && line ? { file: basename(ownFile.path), line } : undefined;
    const warnings = judgeHarm({ ...terms, accept: [text] }).diagnostics.filter(isUnused);
    return warnings.map((it) => ({ ...it, location }));
  });
  return {
    ...findings,
    accepted: [...accepted, ...acceptedBy(open, risks, name)],
    diagnostics: [...diagnostics.filter((it) => !isUnused(it)), ...unused],
  };
}
