import type { Command } from "commander";
import { DiagnosticError, isError, throwOnErrors } from "../../core/index.js";
import { requireTemplate } from "../../engine/deployment.js";
import { impactOfSource, impactOfVersion } from "../../engine/operations/impact.js";
import { acceptancesOf } from "../../engine/own-file.js";
import { templateJson, withAcceptOption } from "../flags/changes.js";
import { JSON_HELP, TEMPLATE_HELP, UsageError } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { withDeployment } from "../flags/login.js";
import { findOwnFile } from "../own-file/find.js";
import { organizationOf, type ProposalOptions, readProposal } from "../flags/proposal.js";
import { withValueOptions } from "../flags/variables.js";
import { countOutcomes, summarizeCounts } from "../../report/words.js";
import { causeLines } from "../render/risk-text.js";
import { withSourceOptions } from "../flags/source.js";
import { print, printDiagnostics, printJson, styled } from "../render/terminal.js";

interface ImpactOptions extends ProposalOptions {
  directory?: string;
  names?: boolean;
  json?: boolean;
}

export function registerImpact(program: Command): void {
  const command = program
    .command("impact")
    .description("say what updating to a version would do to each of a template's workspaces")
    .argument("<template>", TEMPLATE_HELP)
    .argument("[version]", "a version's name or id, or latest (default: the active one)")
    .option("-d, --directory <source>", "a source, as push would publish it, in place of a version")
    .option("--names", "list the owner and name of each workspace under its cause")
    .option("--json", JSON_HELP)
    .action(impact);
  withExamples(withSourceOptions(withAcceptOption(withValueOptions(command))), [
    "impact docker -d ./templates/docker",
    "impact docker canary-7 --names --fail-on workspace-stuck,workspace-loses-data",
  ]);
}

async function impact(reference: string, wanted: string | undefined, options: ImpactOptions): Promise<void> {
  const { directory, variable, variablesFile, resetVar } = options;
  if (directory !== undefined && wanted !== undefined)
    throw new UsageError("give a version or --directory, not both");
  if (directory === undefined && (variable ?? variablesFile ?? resetVar))
    throw new UsageError("values need --directory: a version in Coder has its own");
  const proposal = directory === undefined ? undefined : await readProposal(directory, options);
  const ownFile = proposal ? proposal.ownFile : findOwnFile(reference, {});

  await withDeployment(options, async (deployment) => {
    const template = await requireTemplate(deployment, reference, organizationOf(ownFile, options));
    const {
      version,
      impact,
      diagnostics: ofSource,
    } = await (proposal
      ? impactOfSource(deployment, template, proposal, options)
      : impactOfVersion(deployment, template, wanted, {
          ...options,
          accept: acceptancesOf(ownFile, options.accept),
        }));
    throwOnErrors(ofSource.filter(({ code }) => code !== "version-untested"));
    const { workspaces, causes } = impact;
    if (!workspaces) throw new DiagnosticError(impact.gaps.map((it) => ({ ...it, severity: "error" })));

    const diagnostics = [...ofSource.filter((it) => !isError(it)), ...impact.diagnostics];
    const requiresActiveVersion = template.require_active_version ?? false;
    if (options.json) {
      printJson({
        template: templateJson(template),
        version,
        requiresActiveVersion,
        counts: countOutcomes(workspaces),
        causes: causes.map(({ risk, isAccepted, workspaces }) => ({
          ...risk,
          accepted: isAccepted,
          count: workspaces.length,
        })),
        workspaces,
        diagnostics,
      });
    } else {
      const must =
        "The template requires the active version, so a workspace that cannot update cannot start.";
      const lines = styled(causeLines(impact, options));
      print([
        summarizeCounts(countOutcomes(workspaces)),
        ...(lines.length > 0 ? ["", ...lines, ...(requiresActiveVersion ? ["", must] : [])] : []),
      ]);
    }
    // The report has said what the warnings of harm would.
    printDiagnostics(diagnostics.filter((it) => isError(it) || !it.code.startsWith("workspace-")));
    if (diagnostics.some(isError)) process.exitCode = 1;
  });
}
