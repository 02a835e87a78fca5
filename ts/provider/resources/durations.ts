// A duration is given as text or in milliseconds, such as `default_ttl` or `default_ttl_ms`.
import { snakeCase } from "../../core/case.js";
import { DURATIONS, parseDuration } from "../../core/durations.js";
import { UNKNOWN, type Values } from "../protocol/types.js";
import { isSet } from "./attributes.js";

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
