// Settings under the names of the construct's props, and under Coder's.
import { SETTINGS, type Settings, type WireSettings } from "../core/settings.generated.js";

export type { Settings };

function fromWire(value: NonNullable<WireSettings[keyof WireSettings]>) {
  // Terraform brings all text to Unicode's form NFC, so a stored setting in another form would always differ.
  if (typeof value !== "object") return typeof value === "string" ? value.normalize() : value;
  return "weeks" in value ? { daysOfWeek: value.days_of_week, weeks: value.weeks } : value.days_of_week;
}

function toWire(value: NonNullable<Settings[keyof Settings]>) {
  if (typeof value !== "object") return value;
  return Array.isArray(value)
    ? { days_of_week: value }
    : { days_of_week: value.daysOfWeek, weeks: value.weeks };
}

/** Without those that the server does not have. */
export function settingsOf(template: WireSettings): Settings {
  return Object.fromEntries(
    SETTINGS.flatMap(({ name, wire }) =>
      template[wire] === undefined ? [] : [[name, fromWire(template[wire])]],
    ),
  );
}

export function toCoder(settings: Settings): Partial<WireSettings> {
  return Object.fromEntries(
    SETTINGS.flatMap(({ name, wire }) =>
      settings[name] === undefined ? [] : [[wire, toWire(settings[name])]],
    ),
  );
}

/** Coder had no other flow until it had the setting. */
export function isClassicFlow(reported: boolean | undefined): boolean {
  return reported ?? true;
}
