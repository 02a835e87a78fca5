import type { Command } from "commander";
import { type Diagnostic, DiagnosticError, isError } from "../../core/index.js";
import { type Deployment, requireTemplate, type Template } from "../../engine/deployment.js";
import { impactOf } from "../../engine/foresight.js";
import { type Impact, measureImpact } from "../../engine/impact.js";
import { Observation, viewOf } from "../../engine/observation.js";
import { requireBuilt } from "../../engine/stored.js";
import { templateJson, withAcceptOption } from "../flags/changes.js";
import { JSON_HELP, TEMPLATE_HELP, UsageError } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { withDeployment } from "../flags/login.js";
import {
  planPush,
  type Proposal,
  type ProposalOptions,
  readProposal,
  withoutAttributes,
  withValueOptions,
} from "../flags/proposal.js";
import { causeLines, countOutcomes, summarizeImpact } from "../render/risk-text.js";
import { withSourceOptions } from "../flags/source.js";
import { print, printDiagnostics, printJson, styled } from "../render/terminal.js";
import { passed } from "../flags/warnings.js";

interface ImpactOptions extends ProposalOptions {
  directory?: string;
  names?: boolean;
  json?: boolean;
}

interface Measured {
  /** Null for a source that is not built. */
  version: { id: string; name: string } | null;
  impact: Impact;
  warnings: Diagnostic[];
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

async function ofVersion(
  deployment: Deployment,
  template: Template,
  wanted: string | undefined,
  options: ImpactOptions,
): Promise<Measured> {
  const observation = new Observation(deployment, template.id);
  const { id, name } = await requireBuilt(observation, template, wanted);
  const question = {
    template: viewOf(template),
    target: { versionId: id },
    accept: options.accept,
    strictness: [{ failOn: options.failOn, silence: options.silence }],
  };
  return {
    version: { id, name },
    impact: await measureImpact(deployment, observation, question),
    warnings: [],
  };
}

async function ofSource(
  deployment: Deployment,
  template: Template,
  proposal: Proposal,
  options: ImpactOptions,
): Promise<Measured> {
  const prepared = await planPush(deployment, template.id, proposal, options);
  const { versions, diagnostics } = prepared.plan;
  const all = [...proposal.warnings, ...passed(withoutAttributes(diagnostics), options)];
  const { id, name } = versions[0]!;
  return {
    version: id ? { id, name } : null,
    impact: (await impactOf(deployment, prepared, 0))!,
    warnings: all,
  };
}

async function impact(reference: string, wanted: string | undefined, options: ImpactOptions): Promise<void> {
  const { directory, variable, variablesFile, resetVar } = options;
  if (directory !== undefined && wanted !== undefined)
    throw new UsageError("give a version or --directory, not both");
  if (directory === undefined && (variable ?? variablesFile ?? resetVar))
    throw new UsageError("values need --directory: a version in Coder has its own");
  const proposal = directory === undefined ? undefined : await readProposal(directory, options);

  await withDeployment(options, async (deployment) => {
    const template = await requireTemplate(deployment, reference);
    const { version, impact, warnings } = await (proposal
      ? ofSource(deployment, template, proposal, options)
      : ofVersion(deployment, template, wanted, options));
    const { workspaces, causes } = impact;
    if (!workspaces) throw new DiagnosticError(impact.gaps.map((it) => ({ ...it, severity: "error" })));

    const diagnostics = [...warnings, ...impact.diagnostics];
    const requiresActiveVersion = template.require_active_version ?? false;
    if (options.json) {
      printJson({
        template: templateJson(template),
        version,
        requiresActiveVersion,
        counts: { total: workspaces.length, ...countOutcomes(workspaces) },
        causes: causes.map(({ risk, workspaces }) => ({ ...risk, count: workspaces.length })),
        workspaces,
        diagnostics,
      });
    } else {
      const must =
        "The template requires the active version, so a workspace that cannot update cannot start.";
      const lines = styled(causeLines(impact, options));
      print([
        summarizeImpact(workspaces),
        ...(lines.length > 0 ? ["", ...lines, ...(requiresActiveVersion ? ["", must] : [])] : []),
      ]);
    }
    // The report has said what the warnings of harm would.
    printDiagnostics(diagnostics.filter((it) => isError(it) || !it.code.startsWith("workspace-")));
    if (diagnostics.some(isError)) process.exitCode = 1;
  });
}
