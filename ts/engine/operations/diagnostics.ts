// What the operations do with diagnostics on their way to a front end.
import { type Diagnostic, DiagnosticError } from "../../core/index.js";

/** A failure that concerns one template, as its diagnostics. Anything else is thrown again. */
export function errorsOf(error: unknown): readonly Diagnostic[] {
  if (error instanceof DiagnosticError) return error.diagnostics;
  throw error;
}

/** Those of a run that its plan has not shown already. */
export function notShown(found: readonly Diagnostic[], shown: readonly Diagnostic[]): Diagnostic[] {
  return found.filter(({ summary }) => !shown.some((it) => it.summary === summary));
}

/** The core's attributes are those of its request, which mean nothing to a caller that has no props. */
export function withoutAttributes(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.map((it) => ({ ...it, attribute: undefined }));
}
