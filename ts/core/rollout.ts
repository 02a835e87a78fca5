// Which workspace moves when, and why not. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import { call } from "./call.js";

export type {
  Decision,
  PastBuild,
  RolloutLimits,
  RolloutOptions,
  RolloutRequest,
  RolloutSchedule,
  RolloutTarget,
  RolloutWorkspace,
} from "../../pkg/core.js";

/** Each names the option at fault as its `attribute`. */
export function checkRolloutOptions(options: wasm.RolloutOptions): wasm.Diagnostic[] {
  return call(wasm.checkRollout, options).diagnostics;
}

export function limitsOf(options: wasm.RolloutOptions): wasm.RolloutLimits {
  return call(wasm.checkRollout, options).limits;
}

export function scheduleRollout(request: wasm.RolloutRequest): wasm.RolloutSchedule {
  return call(wasm.scheduleRollout, request);
}

/** The state that the owner of each workspace last asked for. */
export function wantedStates(request: wasm.RolloutRequest): wasm.BuildTransition[] {
  return call(wasm.wantedStates, request);
}

export function defaultParallel(capacity: wasm.Capacity): number {
  return call(wasm.defaultParallel, capacity);
}
