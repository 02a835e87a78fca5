import type { Diagnostic } from "../../pkg/core.js";
import { DiagnosticError } from "./diagnostics.js";

const preparations: (() => void)[] = [];

/** Puts a step off until the core is next asked something, so that a run which asks nothing loads no wasm. */
export function beforeNextCall(step: () => void): void {
  preparations.push(step);
}

/** Calls a binding. The core throws a refusal as a bare diagnostic. Anything else is a fault, and passes. */
export function call<Request, Reply>(binding: (request: Request) => Reply, request: NoInfer<Request>): Reply {
  try {
    while (preparations[0]) {
      preparations[0]();
      preparations.shift();
    }
    return binding(request);
  } catch (error) {
    throw error instanceof Error ? error : new DiagnosticError([error as Diagnostic]);
  }
}
