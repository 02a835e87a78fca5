import { type Diagnostic, DiagnosticError } from "../../core/index.js";
import { withoutWorkflowCommands } from "../../core/workflow-commands.js";
import type { Stored, Values } from "../protocol/index.js";
import { text } from "./attributes.js";

/**
 * Names the template in each diagnostic, because Terraform shows only one of those with equal summaries.
 * They may quote a build's log, which a CI runner must not obey.
 */
export async function about(values: Values, work: () => Promise<Stored>): Promise<Stored> {
  const name = text(values.name);
  const named = (diagnostics: readonly Diagnostic[]) =>
    diagnostics.map((it) => ({
      ...it,
      summary: withoutWorkflowCommands(name ? `Template "${name}": ${it.summary}` : it.summary),
      detail: withoutWorkflowCommands(it.detail),
    }));
  try {
    const stored = await work();
    return { ...stored, diagnostics: named(stored.diagnostics ?? []) };
  } catch (error) {
    throw error instanceof DiagnosticError ? new DiagnosticError(named(error.diagnostics)) : error;
  }
}
