import type { Command } from "commander";
import { requireTemplate } from "../../engine/deployment.js";
import { applyMove, prepareMove } from "../../engine/moves.js";
import { approve, type ChangeOptions, conclude, templateJson, withChangeOptions } from "../flags/changes.js";
import { TEMPLATE_HELP, wholeNumber } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { counted, printDiagnostics } from "../render/terminal.js";
import { passed } from "../flags/warnings.js";

interface PruneOptions extends LoginOptions, ChangeOptions {
  keep: number;
}

export function registerPrune(program: Command): void {
  const command = program
    .command("prune")
    .description("archive old and failed versions, except those that workspaces use")
    .argument("<template>", TEMPLATE_HELP)
    .requiredOption(
      "--keep <count>",
      "how many good versions to keep besides the active one",
      wholeNumber(0, 1_000_000),
    )
    .action(prune);
  withExamples(withLoginOptions(withChangeOptions(command)), ["prune docker --keep 10 --dry-run"]);
}

function prune(reference: string, options: PruneOptions): Promise<void> {
  return withDeployment(options, async (deployment) => {
    const template = await requireTemplate(deployment, reference);
    const prepared = await prepareMove(deployment, template, { kind: "prune", keep: options.keep });
    const { steps, inUse: foreseen } = prepared.plan;
    const { listing, versions } = prepared.observation;
    // Coder itself refuses what was not foreseen, so only a dry run can be misled.
    const diagnostics = passed((options.dryRun && listing?.gaps) || [], options);
    printDiagnostics(diagnostics);
    const applied = (await approve(deployment, steps, options))
      ? await applyMove(deployment, prepared)
      : undefined;
    if (applied?.error) throw applied.error;

    const held = new Set(applied?.archived.filter(({ outcome }) => outcome === "in-use").map(({ id }) => id));
    const chosen = steps.flatMap(({ action }) =>
      action.kind === "archive" ? [{ id: action.id, name: action.name }] : [],
    );
    const archived = chosen.filter(({ id }) => !held.has(id));
    const inUse = versions
      .filter(({ id }) => held.has(id) || foreseen.includes(id))
      .reverse()
      .map(({ id, name }) => ({ id, name }));
    const names = (versions: typeof chosen) => versions.map(({ name }) => name).join(", ");
    const verb = options.dryRun ? "Would archive" : "Archived";
    const sentences = [
      archived.length > 0
        ? `${verb} ${counted(archived.length, "version")} of ${template.name}: ${names(archived)}.`
        : `No changes: ${template.name} has no version to archive.`,
      ...(inUse.length > 0 ? [`Kept, because in use: ${names(inUse)}.`] : []),
    ];
    conclude(steps, options, sentences.join(" "), {
      changed: archived.length > 0,
      template: templateJson(template),
      archived,
      inUse,
      diagnostics,
    });
  });
}
