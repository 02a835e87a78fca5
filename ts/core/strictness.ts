// What users make of warnings. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import type { Code, Diagnostic, Strictness } from "../../pkg/core.js";
import { call } from "./call.js";
import { throwOnErrors } from "./diagnostics.js";

export type { Code, Strictness };

/** An error for each code that does not exist. */
export function checkStrictness(strictness: Strictness): Diagnostic[] {
  return call(wasm.checkStrictness, strictness);
}

/** Turns warnings into errors, or drops them. The most specific level comes first. */
export function judge(diagnostics: readonly Diagnostic[], ...levels: Strictness[]): Diagnostic[] {
  return call(wasm.judge, { diagnostics, levels });
}

/** The warnings to show. Throws if there is an error, or a warning that is set to fail. */
export function passed(diagnostics: readonly Diagnostic[], strictness: Strictness): Diagnostic[] {
  const judged = judge(diagnostics, strictness);
  throwOnErrors(judged);
  return judged;
}
