// A template's settings as an Aspect reads and sets them, and durations on their way to Terraform.
import { Token } from "cdktf";
import { snakeCase } from "../core/case.js";
import { DURATION_SETTINGS, DURATIONS, formatDuration, parseDuration } from "../core/durations.js";
import { isSet } from "./block.js";
import type { InputMap } from "./input.js";
import type { TemplateSettings } from "./settings.generated.js";
import { SETTINGS_PROPS } from "./template-props.js";

/** {@link TemplateSettings} that can be assigned to. */
export type MutableTemplateSettings = { -readonly [Name in keyof TemplateSettings]: TemplateSettings[Name] };

type Given = Record<string | symbol, unknown>;

/** For each spelling of a duration, the other. */
const TWINS = new Map<string | symbol, string>(
  DURATION_SETTINGS.flatMap((name) => [
    [name, `${name}Ms`],
    [`${name}Ms`, name],
  ]),
);

/** The settings that the props give, and the other props. */
export function splitSettings(props: object): [settings: TemplateSettings, others: object] {
  const given = Object.entries(props).filter(([, value]) => value !== undefined);
  const settings = given.filter(([name]) => Object.hasOwn(SETTINGS_PROPS, name));
  const others = given.filter(([name]) => !Object.hasOwn(SETTINGS_PROPS, name));
  return [Object.fromEntries(settings) as unknown as TemplateSettings, Object.fromEntries(others)];
}

/**
 * A copy in which `defaultTtl` and `defaultTtlMs` are one setting, so that a policy holds whichever of them
 * a template was given. Only the one that was last set is a key.
 */
export function editable(settings: TemplateSettings): MutableTemplateSettings {
  const forget = (given: Given, name: string | symbol) => {
    delete given[TWINS.get(name) ?? name];
    return delete given[name];
  };
  const handler: ProxyHandler<Given> = {
    get: (given, name) => given[name] ?? respelt(given[TWINS.get(name) ?? name]),
    set: (given, name, value) => forget(given, name) && Reflect.set(given, name, value),
    deleteProperty: forget,
  };
  return new Proxy({ ...settings }, handler) as unknown as MutableTemplateSettings;
}

/** A duration in its other spelling. A token stays a token, and text that is no duration is NaN. */
function respelt(duration: unknown): string | number | undefined {
  if (typeof duration === "number")
    return Token.isUnresolved(duration) ? `${Token.asString(duration)}ms` : formatDuration(duration);
  if (typeof duration !== "string") return undefined;
  return Token.isUnresolved(duration) ? Token.asNumber(duration) : (parseDuration(duration) ?? NaN);
}

/**
 * Rewrites the durations that are known, so that both spellings give the same configuration.
 *
 * @param ignored The attributes in `ignoreChanges`, which must keep their names.
 */
export function toMilliseconds(props: InputMap, ignored: readonly string[] | "all" = []): void {
  for (const name of DURATIONS.filter((it) => !ignored.includes(snakeCase(it)))) {
    const text = props.get(name);
    const ms = typeof text === "string" && !isSet(props, `${name}Ms`) ? parseDuration(text) : null;
    if (ms !== null) props.set(name, null).set(`${name}Ms`, ms);
  }
}
