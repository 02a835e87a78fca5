// Keeps secrets out of what Coder says back.
import { DiagnosticError } from "../core/diagnostics.js";

/** Masks secrets in text that Coder or Terraform may have echoed them into, whole, quoted or by line. */
export function masker(secrets: readonly string[]): (text: string) => string {
  const forms = secrets.flatMap((secret) => {
    const lines = secret.split(/\r?\n/).map((line) => line.trim());
    return [secret, JSON.stringify(secret).slice(1, -1), ...lines.filter((line) => line.length >= 4)];
  });
  const longestFirst = forms.filter(Boolean).sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((masked, form) => masked.replaceAll(form, "(sensitive)"), text);
}

export function maskError(error: DiagnosticError, mask: (text: string) => string): DiagnosticError {
  return new DiagnosticError(
    error.diagnostics.map((it) => ({ ...it, summary: mask(it.summary), detail: mask(it.detail) })),
  );
}
