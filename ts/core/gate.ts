// Whether a change may go live. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import { call } from "./call.js";

export type { Stakes, Verdict, WorkspaceGroup } from "../../pkg/core.js";

export function judgeHarm(request: wasm.GateRequest): wasm.Verdict {
  return call(wasm.judgeHarm, request);
}

/** Parts a run's acceptances among its templates. */
export function shareAcceptances(request: wasm.SharedAcceptances): wasm.OwnAcceptances {
  return call(wasm.shareAcceptances, request);
}
