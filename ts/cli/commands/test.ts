import type { Command } from "commander";
import { requireTemplate } from "../../engine/deployment.js";
import { applyMove, prepareMove } from "../../engine/moves.js";
import { FailureWithResult, templateJson, withAcceptOption } from "../flags/changes.js";
import { JSON_HELP, TEMPLATE_HELP } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { print, printDiagnostics, printJson, visible } from "../render/terminal.js";
import { readTest, showTest, type TestFlags, withJunit, withTestOptions } from "../flags/testing.js";

interface Options extends LoginOptions, TestFlags {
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
  withExamples(withLoginOptions(withTestOptions(withAcceptOption(command), { isOptional: false })), [
    "test docker canary-7 --parameter region=eu --junit test.xml",
    "test docker --keep-failed",
  ]);
}

function run(reference: string, wanted: string | undefined, options: Options): Promise<void> {
  const { accept, failOn, silence, json } = options;
  const test = readTest({ ...options, test: true });
  return withJunit(options, (tested) =>
    withDeployment(options, async (deployment) => {
      const template = await requireTemplate(deployment, reference);
      const prepared = await prepareMove(deployment, template, {
        kind: "test",
        version: wanted ?? template.active_version_id,
      });
      const { id, name } = prepared.observation.versions.find((it) => it.id === prepared.plan.versionId)!;
      const { error, tests, diagnostics } = await applyMove(deployment, prepared, {
        test,
        accept,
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
