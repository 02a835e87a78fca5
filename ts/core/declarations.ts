// Questions about one variable of a module. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import { call } from "./call.js";

/** In a module that could be read only in part, any name may be declared. */
export function mayDeclare(module: wasm.Module, name: string): boolean {
  return call(wasm.mayDeclare, { module, name });
}

/** The text that gives a variable `null`, if its type has one. */
export function writeNull(module: wasm.Module, name: string): wasm.Written {
  return call(wasm.writeNull, { module, name });
}
