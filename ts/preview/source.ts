import { DiagnosticError, failure, type Diagnostic } from "../core/diagnostics.js";
import type { Template } from "./model.js";

/** A directory, archive or stored version, and what came of reading it. */
export interface Source {
  label: string;
  template?: Template;
  /** The command line reads it again as it changes. */
  isWatched?: boolean;
  /** Why there is no template. */
  problems?: readonly Diagnostic[];
}

export function problemsOf(error: unknown): readonly Diagnostic[] {
  if (error instanceof DiagnosticError) return error.diagnostics;
  return failure("unreadable", error instanceof Error ? error.message : String(error)).diagnostics;
}
