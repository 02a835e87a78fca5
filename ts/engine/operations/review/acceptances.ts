// The acceptances that a template carries itself, in its own file or its props.
import { basename } from "node:path";
import { judgeHarm } from "../../../core/gate.js";
import { type Diagnostic, isError, type Risk } from "../../../core/index.js";
import type { DesiredVersion } from "../../plan.js";
import type { Findings } from "./reviewed.js";
import { mainEntry, type Subject } from "./subject.js";

export function ownAcceptances(subject?: Subject, entry?: DesiredVersion): string[] {
  return [...(subject?.desired?.accept ?? []), ...(entry?.accept ?? [])];
}

/** The ids of the risks that these acceptances let through. */
function acceptedBy(accept: readonly string[], risks: Risk[], template: string): string[] {
  return accept.length > 0 ? judgeHarm({ risks, accept, template }).accepted : [];
}

/** Those that the base does not have, by the ids of the risks that they let through. */
export function addedAcceptances(
  subject: Subject,
  entry: DesiredVersion,
  base: Subject | undefined,
  risks: Risk[],
): Map<string, string> {
  const earlier = ownAcceptances(base, base && mainEntry(base));
  const added = ownAcceptances(subject, entry).filter((it) => !earlier.includes(it));
  return new Map(
    added.flatMap((text) => acceptedBy([text], risks, subject.name).map((id) => [id, text.trim()])),
  );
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
  const terms = { risks, template: name, strictness: desired?.strictness };
  const unlessTested = entry?.test ? " Keep it if it is for a loss that only the test finds." : "";
  const unused = open.flatMap((text) => {
    const line = ownFile?.accept.find((it) => it.text === text)?.line;
    const location = ownFile && line ? { file: basename(ownFile.path), line } : undefined;
    const warnings = judgeHarm({ ...terms, accept: [text] }).diagnostics.filter(isUnused);
    return warnings.map((it) => ({ ...it, location, detail: it.detail + unlessTested }));
  });
  return {
    ...findings,
    accepted: [...accepted, ...acceptedBy(open, risks, name)],
    diagnostics: [...diagnostics.filter((it) => !isUnused(it)), ...unused],
  };
}
