// promote and rollback, which differ only in who picks the version.
import type { Command } from "commander";
import { throwOnErrors } from "../../core/index.js";
import type { Rollout } from "../../core/plan.js";
import { requireTemplate } from "../../engine/deployment.js";
import { measureImpact } from "../../engine/impact.js";
import { viewOf } from "../../engine/observation.js";
import { applyMove, prepareMove } from "../../engine/moves.js";
import { contentHashOf } from "../../engine/stored.js";
import {
  approve,
  type ChangeOptions,
  conclude,
  confirm,
  FailureWithResult,
  mayAsk,
  templateJson,
  withAcceptOption,
  withChangeOptions,
} from "../flags/changes.js";
import { TEMPLATE_HELP } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { printDiagnostics, printNote, visible } from "../render/terminal.js";
import {
  readTest,
  showTest,
  type Tested,
  type TestFlags,
  withJunit,
  withTestOptions,
} from "../flags/testing.js";

interface Options extends LoginOptions, ChangeOptions, TestFlags {
  hold?: boolean;
  accept?: string[];
}

export function registerPromote(program: Command): void {
  const command = program
    .command("promote")
    .description("activate a version that is built already")
    .argument("<template>", TEMPLATE_HELP)
    .argument("<version>", "the version's name or id")
    .action((template: string, version: string, options: Options) =>
      withJunit(options, (tested) =>
        activate(template, { kind: "promote", version, test: !!options.test }, options, tested),
      ),
    );
  withExamples(withLoginOptions(withTestOptions(withChangeOptions(withAcceptOption(command)))), [
    "promote docker canary-7 --test --yes",
  ]);
}

export function registerRollback(program: Command): void {
  const command = program
    .command("rollback")
    .description("activate the last version that was live before and has not been rolled back")
    .argument("<template>", TEMPLATE_HELP)
    .option("--hold", "keep every push and deploy from activating the rejected version again")
    .option("--no-hold", "do not, and do not ask about it")
    .action((template: string, options: Options) =>
      activate(template, { kind: "rollback", hold: options.hold ?? false }, options),
    );
  withExamples(withLoginOptions(withChangeOptions(withAcceptOption(command))), [
    "rollback docker --dry-run",
    "rollback docker --hold --yes",
  ]);
}

function activate(
  reference: string,
  rollout: Rollout,
  options: Options,
  tested: Tested[] = [],
): Promise<void> {
  const test = readTest(options);
  return withDeployment(options, async (deployment) => {
    const template = await requireTemplate(deployment, reference);
    let prepared = await prepareMove(deployment, template, rollout);
    const { plan, observation } = prepared;
    const { versions } = observation;
    const version = versions.find(({ id }) => id === plan.versionId)!;
    let live: { id: string; name: string } = versions.find(({ id }) => id === template.active_version_id)!;
    const contentHash = options.json ? await contentHashOf(deployment, version) : null;

    if (rollout.kind === "rollback")
      printNote(
        visible(
          `Chose ${version.name}: the last version before ${live.name} that was live, and is neither rolled back nor archived.`,
        ),
      );
    if (plan.variables.length > 0)
      printNote(
        visible(
          `Variables return to the values in ${version.name}, which may revert: ${plan.variables.join(", ")}.`,
        ),
      );
    const { accept, failOn, silence } = options;
    const question = {
      template: viewOf(template),
      target: { versionId: version.id },
      accept,
      strictness: [{ failOn, silence }],
    };
    const diagnostics =
      plan.steps.length > 0 ? (await measureImpact(deployment, observation, question)).diagnostics : [];
    throwOnErrors(diagnostics);
    printDiagnostics(diagnostics);

    let held = options.hold ?? false;
    if (await approve(deployment, plan.steps, options)) {
      if (rollout.kind === "rollback" && options.hold === undefined && mayAsk(options)) {
        held = await confirm(
          visible(`Hold ${live.name}, so that no push or deploy brings it back?`),
          deployment.signal,
        );
        if (held) prepared = await prepareMove(deployment, template, { kind: "rollback", hold: true });
      }
      const { error, activated, tests, ...late } = await applyMove(deployment, prepared, {
        test,
        accept,
        strictness: question.strictness,
      });
      tested.push(...tests.map((report) => ({ template: template.name, report })));
      tests.forEach(showTest);
      if (error) throw new FailureWithResult(error, { test: tests[0] });
      printDiagnostics(late.diagnostics);
      diagnostics.push(...late.diagnostics);
      live = activated?.previous ?? live;
    }

    const subject = `version ${version.name} of ${template.name}`;
    const sentence =
      plan.steps.length === 0
        ? `No changes: ${subject} is active already.`
        : `${options.dryRun ? "Would activate" : "Activated"} ${subject}, in place of ${live.name}${held ? ", which is held until it is promoted" : ""}.`;
    conclude(plan.steps, options, sentence, {
      template: templateJson(template),
      version: { id: version.id, name: version.name, contentHash },
      previousVersion: { id: live.id, name: live.name },
      variables: plan.variables,
      diagnostics,
      ...(rollout.kind === "rollback" ? { held } : { test: tested[0]?.report ?? null }),
    });
  });
}
