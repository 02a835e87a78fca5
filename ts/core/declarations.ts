// Questions about a module's variables. It is not part of the public API.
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

/**
 * What a plan would say of an entry's `tfVars` and `sensitiveTfVars`. A value is null while it is not known.
 *
 * @param siblings The modules of the template's other entries. It is enough that one of them declares a name.
 */
export function checkGiven(
  module: wasm.Module,
  given: Pick<wasm.GivenRequest, "values" | "secrets">,
  siblings: wasm.Module[] = [],
): wasm.Diagnostic[] {
  return call(wasm.checkGiven, { module, siblings, ...given });
}

/** What each variable receives, as JSON. Secrets are left out, and so is what cannot be worked out. */
export function receivedValues(snapshot: wasm.Snapshot): [name: string, json: string][] {
  return call(wasm.receivedValues, snapshot);
}

export type { Mention } from "../../pkg/core.js";

/** The problems of a run that offers these names to all its templates. One that cannot be read is null. */
export function checkSharedValues(
  names: [name: string, wasm.Mention][],
  templates: (wasm.Module | null)[],
): wasm.SharedProblems {
  return call(wasm.checkSharedValues, { names, templates });
}
