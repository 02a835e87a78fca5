// The settings that a README's front matter gives a new template, as those of Coder's registry do.
import { parse } from "yaml";
import { type Contents, isError } from "../core/index.js";
import { checkTemplate } from "../core/plan.js";
import type { Settings } from "./settings.js";

const SETTINGS = { display_name: "displayName", description: "description", icon: "icon" };
const BLOCK = /^---[ \t]*\n([^]*?)\n---[ \t]*(\n|$)/;
/** The dashboard loads it as it stands, so a path in the repository leads nowhere. */
const LOADABLE = /^(https?:\/\/|\/(icon|emojis)\/)/;

/** The notes say what was skipped, and why. */
export function readFrontMatter({ files }: Contents): { settings: Settings; notes: string[] } {
  const readme = files.find(({ path }) => path.toLowerCase() === "readme.md");
  const [, yaml] = BLOCK.exec(new TextDecoder().decode(readme?.bytes).replace(/\r\n?/g, "\n")) ?? [];
  let matter: Record<string, unknown>;
  try {
    matter = Object(parse(yaml ?? "", { schema: "failsafe", logLevel: "error" })) as typeof matter;
  } catch {
    return { settings: {}, notes: ["Skipped the README's front matter: it is not valid YAML."] };
  }

  const notes: string[] = [];
  const settings = Object.entries(SETTINGS).flatMap(([key, name]) => {
    const value = typeof matter[key] === "string" ? matter[key].trim() : matter[key];
    if (!value) return [];
    const why =
      checkTemplate({ [name]: value }).find(isError)?.detail ??
      (key === "icon" &&
        !LOADABLE.test(value as string) &&
        "Coder can load only a URL, or a path under /icon/ or /emojis/.");
    if (why) notes.push(`Skipped the README's ${key}. ${why}`);
    return why ? [] : [[name, value] as const];
  });
  return { settings: Object.fromEntries(settings), notes };
}
