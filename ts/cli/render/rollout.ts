// A rollout's plan and its result, as lines that are safe to print.
import type { RolloutReport } from "../../engine/operations/rollout.js";
import { describeCounts } from "../../engine/rollout/report.js";
import { counted, table, visible } from "./terminal.js";

/** A group that is this small has its workspaces named. */
const MOST_NAMED = 3;
const ORDER = ["failed", "restored", "waiting", "skipped", "updated"];

/** The counts, and then each reason with how many workspaces have it. */
export function rolloutLines({ workspaces, counts, dryRun, rolledBackTo }: RolloutReport): string[] {
  const results = describeCounts(counts).replace("updated", dryRun ? "to update" : "updated");
  const lines = [`${counted(workspaces.length, "workspace")}${results && `: ${results}`}`];

  const groups = new Map<string, { result: string; reason: string; names: string[] }>();
  for (const { owner, name, result, reasons } of workspaces) {
    for (const reason of reasons) {
      const key = `${result} ${reason}`;
      if (!groups.has(key)) groups.set(key, { result, reason, names: [] });
      groups.get(key)!.names.push(`${owner}/${name}`);
    }
  }
  const rows = [...groups.values()]
    .sort((a, b) => ORDER.indexOf(a.result) - ORDER.indexOf(b.result) || b.names.length - a.names.length)
    .map(({ result, reason, names }) => [
      result,
      String(names.length),
      names.length > MOST_NAMED ? reason : `${names.join(", ")}: ${reason}`,
    ]);
  if (rows.length > 0) lines.push("", ...table(rows, [{}, { right: true }]));
  if (rolledBackTo) lines.push("", visible(`Rolled the template back to version ${rolledBackTo.name}.`));
  return lines;
}

/** What a rollout would do. */
export function rolloutPlanLines(preview: RolloutReport): string[] {
  const { template, version, waves, parallel } = preview;
  const pace = waves.length > 0 ? `, in waves of ${waves.join(", ")} and at most ${parallel} at a time` : "";
  return [visible(`Roll out version ${version.name} of ${template.name}${pace}`), ...rolloutLines(preview)];
}
