import type { Command } from "commander";
import { requireTemplate } from "../../engine/deployment.js";
import { applyVersionCommand, prepareVersionCommand } from "../../engine/version-commands.js";
import { acceptancesOf } from "../../engine/own-file.js";
import { FailureWithResult, templateJson, withAcceptOption } from "../flags/changes.js";
import { JSON_HELP, TEMPLATE_HELP } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { organizationOf } from "../flags/proposal.js";
import { findOwnFile, type FolderOptions, withFolderOption } from "../own-file/find.js";
import { print, printDiagnostics, printJson, visible } from "../render/terminal.js";
import { readTest, showTest, type TestFlags, withJunit, withTestOptions } from "../flags/testing.js";

interface Options extends LoginOptions, TestFlags, FolderOptions {
  accept?: string[];
  json?: boolean;
}

export function registerTest(program: Command): void {
  const command = program
    .command("test")
    .description(
      "prove a version with a fresh workspace, and with one that updates to it from the active version",
    )
    .argument("<template>", TEMPLATE_HELP)
    .argument("[version]", "a version's name or id, or latest (default: the active one)")
    .option("--json", JSON_HELP)
    .action(run);
  withExamples(
    withLoginOptions(withTestOptions(withAcceptOption(withFolderOption(command)), { isOptional: false })),
    [
      "test docker canary-7 --parameter region=eu --junit test.xml",
      "test docker --cover in-use --keep-failed",
    ],
  );
}

function run(reference: string, wanted: string | undefined, options: Options): Promise<void> {
  const { failOn, silence, json } = options;
  const ownFile = findOwnFile(reference, options);
  const test = readTest({ ...options, test: true }, ownFile);
  return withJunit(options, (tested) =>
    withDeployment(options, async (deployment) => {
      const template = await requireTemplate(deployment, reference, organizationOf(ownFile, options));
      const prepared = await prepareVersionCommand(deployment, template, {
        kind: "test",
        version: wanted ?? template.active_version_id,
      });
      const { id, name } = prepared.observation.versions.find((it) => it.id === prepared.plan.versionId)!;
      const { error, tests, diagnostics } = await applyVersionCommand(deployment, prepared, {
        test,
        accept: acceptancesOf(ownFile, options.accept),
        strictness: [{ failOn, silence }],
      });

      tested.push(...tests.map((report) => ({ template: template.name, report })));
      tests.forEach(showTest);
      const result = { template: templateJson(template), version: { id, name }, test: tests[0] ?? null };
      if (error) throw new FailureWithResult(error, result);
      printDiagnostics(diagnostics);
      if (json) printJson({ ...result, diagnostics });
      else print([visible(`Version ${name} of ${template.name} passed its test.`)]);
    }),
  );
}
