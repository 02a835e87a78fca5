// States that earlier releases stored. Each step has a fixture in tests/fixtures/state.
import { failure } from "../../core/index.js";
import type { Values } from "../protocol/index.js";
import { list, objects } from "./attributes.js";
import { SCHEMA_VERSION } from "./schema.js";
import { INLINE_ATTRIBUTES } from "./source.js";

/** @param isSynthesized Whether the constructs wrote the configuration. */
export function upgraded(version: number, state: Values, isSynthesized: boolean): Values {
  requireKnownSchema(version, SCHEMA_VERSION);
  return version === 1 && isSynthesized ? withoutInlineSources(state) : state;
}

/** Throws for a state that no release up to this one wrote. */
export function requireKnownSchema(version: number, latest: number): void {
  if (version >= 1 && version <= latest) return;
  throw failure("state-format", `the state has schema version ${version}`, "Upgrade cdktf-coder to read it.");
}

/** With schema 1, synth passed files that held a token unchecked, so the state may have their secrets. */
function withoutInlineSources(state: Values): Values {
  const cleared = Object.fromEntries(INLINE_ATTRIBUTES.map((name) => [name, null]));
  if (!list(state.versions)) return state;
  return { ...state, versions: objects(state.versions).map((entry) => ({ ...entry, ...cleared })) };
}
