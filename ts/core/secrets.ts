// Keeping secrets out of what is shown or stored. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import type { Contents, Shown, Snapshot } from "../../pkg/core.js";
import { call } from "./call.js";

/** @param other What it is compared with. What is secret there is hidden here too. */
export function show(snapshot: Snapshot, other?: Snapshot): Shown {
  return call(wasm.show, { snapshot, other });
}

/** Every secret that its files hold or that it is given. */
export function secretValues(snapshot: Snapshot): string[] {
  return call(wasm.secretValues, snapshot);
}

/** Text from elsewhere, without what it repeats of these secrets. */
export function screen(values: string[], text: string): string {
  return values.length > 0 ? call(wasm.screen, { values, text }) : text;
}

/** If its tfvars files hold a secret, a digest of all the rest. */
export function digestWithoutSecrets(contents: Contents): string | null {
  return contents.valueFiles.length > 0 ? call(wasm.digestWithoutSecrets, contents) : null;
}
