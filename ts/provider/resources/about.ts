import { type Diagnostic, DiagnosticError } from "../../core/index.js";
import type { Stored, Values } from "../protocol/index.js";
import { text } from "./attributes.js";

/** Names the template in each diagnostic, because Terraform shows only one of those with equal summaries. */
export async function about(values: Values, work: () => Promise<Stored>): Promise<Stored> {
  const name = text(values.name);
  const named = (diagnostics: readonly Diagnostic[]) =>
    diagnostics.map((it) => (name ? { ...it, summary: `Template "${name}": ${it.summary}` } : it));
  try {
    const stored = await work();
    return { ...stored, diagnostics: named(stored.diagnostics ?? []) };
  } catch (error) {
    throw error instanceof DiagnosticError ? new DiagnosticError(named(error.diagnostics)) : error;
  }
}
