import type { Diagnostic, Outcome } from "../../pkg/core.js";

export type { Diagnostic, Location, Severity } from "../../pkg/core.js";

/** A failure that the user can act on. It carries every problem that was found, warnings included. */
export class DiagnosticError extends Error {
  override readonly name = "DiagnosticError";

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.filter(isError).map(formatDiagnostic).join("\n"));
  }
}

/** Whether a diagnostic stops the work, as opposed to a warning. */
export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === "error";
}

/** Throws a {@link DiagnosticError} if any of the diagnostics is an error. */
export function throwOnErrors(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.some(isError)) throw new DiagnosticError(diagnostics);
}

/** An error that holds one diagnostic, ready to throw. docs/diagnostics.md lists the codes in use. */
export function failure(code: string, summary: string, detail = "", attribute?: string): DiagnosticError {
  return new DiagnosticError([{ severity: "error", code, summary, detail, attribute }]);
}

/** Where a diagnostic points in the contents, as `file:line:column`. */
export function formatLocation({ location }: Diagnostic): string | undefined {
  return location && [location.file, location.line, location.column].filter(Boolean).join(":");
}

/** A diagnostic as plain text of one or more lines. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const place = formatLocation(diagnostic) ?? diagnostic.attribute;
  const body = [place && `at ${place}`, diagnostic.detail].filter(Boolean).join("\n");
  return `${diagnostic.severity}: ${diagnostic.summary}${body && `\n${body.replace(/^/gm, "  ")}`}`;
}

/** Worst first. */
export const OUTCOMES = [
  "stuck",
  "loses-data",
  "may-lose-data",
  "asks",
  "unknown",
  "fine",
] as const satisfies Outcome[];
