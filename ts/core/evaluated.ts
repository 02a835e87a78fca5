// What a snapshot comes to with its remote modules. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import type { Diagnostic, EarlyTest, EvaluatedParameter, Snapshot } from "../../pkg/core.js";
import { call } from "./call.js";
import { moduleWarnings } from "./modules.js";

/** Those of a new workspace with default values, in the order of Coder's form. */
export function parametersOf(snapshot: Snapshot): EvaluatedParameter[] {
  return call(wasm.listParameters, snapshot);
}

/** The checks before an upload, and why any module was not read. */
export function checkSnapshot(snapshot: Snapshot): Diagnostic[] {
  return [...call(wasm.checkContents, snapshot), ...moduleWarnings(snapshot)];
}

/** The same before any module is fetched. Unless `isThorough`, most warnings that take an evaluation are left out. */
export function checkEarly(snapshot: Snapshot, isThorough: boolean): Diagnostic[] {
  return call(isThorough ? wasm.checkContents : wasm.checkQuickly, snapshot);
}

/** What the source says of a test's parameters and preset, before anything is built. */
export function checkTest(test: EarlyTest): Diagnostic[] {
  return call(wasm.checkTest, test);
}
