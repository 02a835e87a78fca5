import type { Command } from "commander";
import { requireTemplate } from "../../engine/deployment.js";
import { prepareVersionCommand } from "../../engine/version-commands.js";
import { describePrune, prune } from "../../engine/operations/prune.js";
import { approve, type ChangeOptions, conclude, templateJson, withChangeOptions } from "../flags/changes.js";
import { TEMPLATE_HELP, wholeNumber } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { counted, printDiagnostics } from "../render/terminal.js";
import { passed } from "../../core/strictness.js";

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
      "how many good versions to keep besides the active one; unless it is 0, the one to roll back to is kept too",
      wholeNumber(0, 1_000_000),
    )
    .action(run);
  withExamples(withLoginOptions(withChangeOptions(command)), ["prune docker --keep 10 --dry-run"]);
}

function run(reference: string, options: PruneOptions): Promise<void> {
  return withDeployment(options, async (deployment) => {
    const template = await requireTemplate(deployment, reference);
    const prepared = await prepareVersionCommand(deployment, template, { kind: "prune", keep: options.keep });
    const { steps } = prepared.plan;
    const { listing } = prepared.observation;
    // Coder itself refuses what was not foreseen, so only a dry run can be misled.
    const diagnostics = passed((options.dryRun && listing?.gaps) || [], options);
    printDiagnostics(diagnostics);
    const isApproved = await approve(deployment, steps, options);
    const { archived, inUse } = isApproved ? await prune(deployment, prepared) : describePrune(prepared);

    const names = (versions: typeof archived) => versions.map(({ name }) => name).join(", ");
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
