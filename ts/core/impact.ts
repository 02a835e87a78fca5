// What a change does to real workspaces. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import { call } from "./call.js";

export type { Assessed, Built, Outcome, Risk, Rule, Update } from "../../pkg/core.js";

export function assess(update: wasm.Update): wasm.Assessed {
  return call(wasm.assess, update);
}

/** `ID@DIGEST` for a loss that a test has seen, and whether one of the given acceptances lets it through. */
export function acceptanceOf(loss: wasm.SeenLoss, given: readonly string[], template: string) {
  const accept = call(wasm.acceptance, loss);
  return { accept, isAccepted: call(wasm.isAccepted, [given, template, loss.id, accept]) };
}
