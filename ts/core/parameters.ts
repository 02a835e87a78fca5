import * as wasm from "../../pkg/core.js";
import type { Contents, Diagnostic, EvaluatedParameter } from "../../pkg/core.js";
import { call } from "./call.js";

export type { EvaluatedOption, EvaluatedParameter } from "../../pkg/core.js";

/**
 * The parameters of a new workspace with default values, in the order of Coder's form. Those of remote
 * modules are not among them. `given` holds the variables' values, as for `listVariables`.
 */
export function listParameters(
  contents: Contents,
  given: Readonly<Record<string, string>> = {},
): EvaluatedParameter[] {
  return call(wasm.listParameters, { contents, given });
}

/** Mistakes that Coder finds only after the upload, or that a developer finds for it. */
export function checkContents(
  contents: Contents,
  given: Readonly<Record<string, string>> = {},
): Diagnostic[] {
  return call(wasm.checkContents, { contents, given });
}
