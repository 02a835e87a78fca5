// The files that decide which provider Terraform installs. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import type { ProviderSearch, RequiredProvider } from "../../pkg/core.js";
import { call } from "./call.js";

export type { RequiredProvider };

/** A lock file without the entry of the provider `replaced`, and without those that `required` no longer allows. */
export function withoutStaleLocks(
  text: string,
  replaced: string,
  required: readonly RequiredProvider[],
): string {
  return call(wasm.withoutStaleLocks, { text, replaced, required });
}

/** Where a file of the CLI configuration has Terraform look for the provider with this address. */
export function providerSearch(text: string, address: string): ProviderSearch {
  return call(wasm.providerSearch, { text, address });
}
