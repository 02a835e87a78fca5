// Which workspaces a test makes, and what it may lose. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import { call } from "./call.js";

export type {
  Applied,
  BuiltVersion,
  FreshTrial,
  OptionInUse,
  TestCase,
  TestLoss,
  UpdateTrial,
  WorkspaceInUse,
} from "../../pkg/core.js";

/** There is at least one. Of what workspaces have, only options come back. */
export function planTest(request: wasm.TestRequest): wasm.TestCase[] {
  return call(wasm.planTest, request);
}

/** Which options may have made a workspace fail, and the workspaces that would tell. */
export function suspectOptions(failed: wasm.FailedTrial): wasm.Suspicion {
  return call(wasm.suspectOptions, failed);
}

/** How many test workspaces a run has at once. */
export function testRoom(capacity: wasm.Capacity): number {
  return call(wasm.testRoom, capacity);
}

/** What an update did not keep and should have. */
export function testLosses(upgrade: wasm.Upgrade): wasm.TestLoss[] {
  return call(wasm.testLosses, upgrade);
}
