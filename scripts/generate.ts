// Writes what follows from the core's tables, or with `check` fails if any of it is stale.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { formatted } from "./format.js";
import { diagnosticsPage, type ProblemTables } from "./generate/diagnostics.js";
import { constructSettings, type SettingsTables, settingsTable } from "./generate/settings.js";

const copy = readFileSync("scripts/generate/tables.generated.json", "utf8");
const tables = JSON.parse(copy) as SettingsTables & ProblemTables;
const files = {
  "ts/core/settings.generated.ts": settingsTable(tables),
  "ts/constructs/settings.generated.ts": constructSettings(tables),
  "docs/diagnostics.md": diagnosticsPage(tables),
};

for (const [filepath, raw] of Object.entries(files)) {
  const text = await formatted(filepath, raw);
  if (process.argv[2] !== "check") {
    writeFileSync(filepath, text);
  } else if (!existsSync(filepath) || readFileSync(filepath, "utf8") !== text) {
    console.error(`error: ${filepath} is stale. Run: make pkg`);
    process.exitCode = 1;
  }
}
