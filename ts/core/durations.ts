// Durations, which are given as text or in milliseconds. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import { call } from "./call.js";
import { SETTINGS } from "./settings.generated.js";

/** The settings that take a duration as text. Each has a twin in milliseconds, whose name ends in `Ms`. */
export const DURATION_SETTINGS: readonly string[] = SETTINGS.flatMap(({ asText }) => asText ?? []);

/** Those, and the time limits of a template and of a test. */
export const DURATIONS: readonly string[] = [...DURATION_SETTINGS, "buildTimeout", "timeout"];

/** In milliseconds. Null for text that is no duration. */
export function parseDuration(text: string): number | null {
  return call(wasm.parseDuration, text);
}

/** Such as `8h`. */
export function formatDuration(ms: number): string {
  return call(wasm.formatDuration, ms);
}
