import { SETTINGS } from "../core/settings.generated.js";
import type { Template, TemplateSettings } from "./types.js";

const KEYS = SETTINGS.map(({ wire }) => wire);

/** Coder ignores keys that it does not know. */
export function createBody(settings: Partial<TemplateSettings>): Record<string, unknown> {
  return Object.fromEntries(
    SETTINGS.flatMap(({ wire, onCreate }) => (onCreate ? [[onCreate, settings[wire]]] : [])),
  );
}

/**
 * Every setting, with the changes laid over the current values, or undefined if nothing would change.
 * Before 2.34 Coder resets what a PATCH leaves out.
 */
export function patchBody(current: Template, changes: Partial<TemplateSettings>): object | undefined {
  const differs = (key: keyof TemplateSettings) =>
    JSON.stringify(changes[key] ?? current[key]) !== JSON.stringify(current[key]);
  if (!KEYS.some((key) => key in current && differs(key))) return undefined;
  return Object.fromEntries(KEYS.map((key) => [key, changes[key] ?? current[key]]));
}
