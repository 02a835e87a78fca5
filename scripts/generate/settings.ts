// The TypeScript that follows from the table in src/plan/settings/table.rs.
import { snakeCase } from "../../ts/core/case.js";

type Kind =
  | { kind: "name" | "displayName" | "text" | "days" | "restart" }
  | { kind: "flag" | "duration"; default: boolean | number | null }
  | { kind: "choice"; of: string[] };

interface Setting {
  name: string;
  kind: Kind;
  meaning: string;
  feature: string | null;
  wire: string | null;
  onCreate: string | null;
  isCreatable: boolean;
}

export interface SettingsTables {
  settings: Setting[];
  days: string[];
  roles: string[];
}

const HEADER = "// Generated from src/plan/settings/table.rs by `make pkg`.";
const HOUR_MS = 3_600_000;

/** For each kind of value: its type in the core, on the wire and as a prop, and how a data source reads it. */
const FORMS = {
  text: { value: "string", wire: "string", prop: "string", read: "string" },
  number: { value: "number", wire: "number", prop: "number", read: "number" },
  flag: { value: "boolean", wire: "boolean", prop: "boolean | IResolvable", read: "IResolvable" },
  days: {
    value: "string[]",
    wire: "{ days_of_week: string[] }",
    prop: "readonly Weekday[]",
    read: "string[]",
  },
  restart: {
    value: "{ daysOfWeek: string[]; weeks: number }",
    wire: "{ days_of_week: string[]; weeks: number }",
    prop: "AutoStopRequirement",
    read: "Required<AutoStopRequirement>",
  },
};

const union = (choices: string[]) => choices.map((choice) => JSON.stringify(choice)).join(" | ");
const wireOf = ({ wire, name }: Setting) => wire ?? snakeCase(name);

/** A duration has a second prop, which takes text: `defaultTtl` beside `defaultTtlMs`. */
const asTextOf = ({ name, kind }: Setting) => (kind.kind === "duration" ? name.replace(/Ms$/, "") : null);

function formOf({ kind: { kind } }: Setting): keyof typeof FORMS {
  if (kind === "flag" || kind === "days" || kind === "restart") return kind;
  return kind === "duration" ? "number" : "text";
}

export function settingsTable({ settings }: SettingsTables): string {
  const rows = settings.map((setting) => {
    const { name, meaning, onCreate, isCreatable } = setting;
    const [attribute, wire] = [snakeCase(name), wireOf(setting)];
    return {
      name,
      attribute,
      form: formOf(setting),
      asText: asTextOf(setting),
      meaning,
      wire,
      onCreate: isCreatable ? (onCreate ?? wire) : null,
    };
  });
  return `${HEADER}

/** By the names of the constructs' props. One that a server lacks is absent. */
export interface Settings {
  ${settings.map((it) => `${it.name}?: ${FORMS[formOf(it)].value};`).join("\n")}
}

/** By the names of Coder's replies and PATCH requests. */
export interface WireSettings {
  ${settings.map((it) => `${wireOf(it)}${it.name === "name" ? "" : "?"}: ${FORMS[formOf(it)].wire};`).join("\n")}
}

export const SETTINGS = ${JSON.stringify(rows)} as const;
`;
}

function defaultOf({ kind }: Setting): string {
  const given = "default" in kind && kind.default !== null ? JSON.stringify(kind.default) : undefined;
  const byKind: Record<string, string> = {
    displayName: "- `name`",
    text: '""',
    days: "- all seven",
    restart: "- never",
  };
  return given ?? byKind[kind.kind] ?? "- left as Coder has it";
}

function prop(setting: Setting): string {
  const { name, kind, meaning, feature } = setting;
  if (kind.kind === "name") return `/** ${meaning} */\nreadonly name: string;`;
  const type = kind.kind === "choice" ? `${union(kind.of)} | OtherString` : FORMS[formOf(setting)].prop;
  const declare = (name: string, type: string, meaning: string, byDefault: string) =>
    `/**\n * ${meaning}\n * @default ${byDefault}\n */\nreadonly ${name}?: ${type};`;
  const [asText, explained] = [asTextOf(setting), `${meaning}${feature ? " Paid." : ""}`];
  if (!asText) return declare(name, type, explained, defaultOf(setting));
  const defaultAsText = defaultOf(setting).replace(/^\d+$/, (ms) => `"${Number(ms) / HOUR_MS}h"`);
  return [
    declare(asText, "string", `${explained} A duration, such as \`"8h"\` or \`"30d"\`.`, defaultAsText),
    declare(name, type, `\`${asText}\` in milliseconds. Give only one of the two.`, defaultOf(setting)),
  ].join("\n");
}

function getter(setting: Setting): string {
  const read = (type: string, field = "") => `this.get${type}Attribute("${snakeCase(setting.name)}${field}")`;
  const value = {
    text: read("String"),
    number: read("Number"),
    flag: read("Boolean"),
    days: read("List"),
    restart: `{ daysOfWeek: ${read("List", ".days_of_week")}, weeks: ${read("Number", ".weeks")} }`,
  }[formOf(setting)];
  const [sentence] =
    setting.kind.kind === "name" ? ["The template's name."] : setting.meaning.split(/(?<=\.) /);
  return `/** ${sentence} */\nget ${setting.name}(): ${FORMS[formOf(setting)].read} { return ${value}; }`;
}

export function constructSettings({ settings, days, roles }: SettingsTables): string {
  return `${HEADER}
import { type IResolvable, TerraformDataSource } from "cdktf";

/** A token, or text that is known only when the app runs. Unlike \`string\`, it lets an editor offer the words beside it. */
export type OtherString = string & {};
export type Weekday = ${union(days)} | OtherString;
export type RoleName = ${union(roles)} | OtherString;

/** When workspaces must restart, within their owner's quiet hours. */
export interface AutoStopRequirement {
  /**
   * The days of the restarts, such as \`"sunday"\`.
   * @default []
   */
  readonly daysOfWeek?: readonly Weekday[];
  /**
   * Restart every so many weeks.
   * @default 1
   */
  readonly weeks?: number;
}

/** A template's settings. Paid ones need a Coder licence. */
export interface TemplateSettings {
  ${settings.map(prop).join("\n")}
}

/** The settings of a template that is looked up. */
export abstract class TemplateSettingsSource extends TerraformDataSource {
  ${settings.map(getter).join("\n\n")}
}
`;
}
