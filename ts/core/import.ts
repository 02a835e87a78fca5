// Taking over a template that exists. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import { call } from "./call.js";

/** An error if settings that the code does not mention would be reset, with the lines that keep them. */
export function checkImport(request: wasm.Import): wasm.Diagnostic[] {
  return call(wasm.checkImport, request);
}
