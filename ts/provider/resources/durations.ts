// A duration is given as text or in milliseconds, such as `default_ttl` or `default_ttl_ms`.
import { snakeCase } from "../../core/case.js";
import { DURATION_SETTINGS, DURATIONS, formatDuration, parseDuration } from "../../core/durations.js";
import { UNKNOWN, type Values } from "../protocol/types.js";
import { isSet, number, text } from "./attributes.js";

/**
 * The attributes with each duration in milliseconds. Text that is no duration stays, to be reported.
 * Validation refuses both spellings, so here the number can only come from `ignore_changes`, and wins.
 */
export function inMilliseconds(values: Values): Values {
  const converted = { ...values };
  for (const name of DURATIONS.map(snakeCase).filter((it) => isSet(values[it]))) {
    const given = values[name];
    const ms = values[`${name}_ms`] ?? (typeof given === "string" ? parseDuration(given) : UNKNOWN);
    if (ms !== null) Object.assign(converted, { [name]: null, [`${name}_ms`]: ms });
  }
  return converted;
}

/** A refreshed state, in which each text that no longer means what Coder has is rewritten, so that drift shows. */
export function withDurationsAsRead(state: Values): Values {
  const drifted = DURATION_SETTINGS.map(snakeCase).flatMap((name) => {
    const [stored, ms] = [text(state[name]), number(state[`${name}_ms`])];
    const isCurrent = stored === undefined || ms === undefined || parseDuration(stored) === ms;
    return isCurrent ? [] : [[name, formatDuration(ms)] as const];
  });
  return { ...state, ...Object.fromEntries(drifted) };
}
