import type { Diagnostic } from "../../pkg/core.js";
import { DiagnosticError } from "./diagnostics.js";

/** Calls a binding. The core throws a refusal as a bare diagnostic. Anything else is a fault, and passes. */
export function call<Request, Reply>(binding: (request: Request) => Reply, request: NoInfer<Request>): Reply {
  try {
    return binding(request);
  } catch (error) {
    throw error instanceof Error ? error : new DiagnosticError([error as Diagnostic]);
  }
}
