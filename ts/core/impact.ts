// What a change does to real workspaces. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import { call } from "./call.js";

export type { Assessed, Built, Outcome, Risk, Rule, Update } from "../../pkg/core.js";

export function assess(update: wasm.Update): wasm.Assessed {
  return call(wasm.assess, update);
}

export type { Applied, TestValues } from "../../pkg/core.js";

export function testValues(request: wasm.TestRequest): wasm.TestValues {
  return call(wasm.testValues, request);
}

/** The addresses of what an update destroyed and should not have. */
export function testLosses(upgrade: wasm.Upgrade): string[] {
  return call(wasm.testLosses, upgrade);
}
