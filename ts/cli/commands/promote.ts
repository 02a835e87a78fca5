// promote and rollback, which differ only in who picks the version.
import type { Command } from "commander";
import { throwOnErrors } from "../../core/index.js";
import { viewOf } from "../../engine/observation.js";
import { checkPromotion, promote, type Promotion } from "../../engine/operations/promote.js";
import { findingsOfImpact } from "../../engine/operations/review/planned.js";
import { reportOf } from "../../engine/operations/review/report.js";
import { conclude } from "../../engine/operations/review/reviewed.js";
import { acceptancesOf } from "../../engine/own-file.js";
import { contentHashOf } from "../../engine/stored.js";
import {
  approve,
  type ChangeOptions,
  FailureWithResult,
  templateJson,
  withAcceptOption,
  withChangeOptions,
} from "../flags/changes.js";
import { TEMPLATE_HELP } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { printVerdict } from "../render/summary.js";
import { printDiagnostics, printNote, visible } from "../render/terminal.js";
import {
  readTest,
  requireTest,
  showTest,
  type Tested,
  type TestFlags,
  withJunit,
  withTestOptions,
} from "../flags/testing.js";
import { type RolloutFlags, withRolloutOptions } from "../flags/rollout.js";
import { organizationOf } from "../flags/proposal.js";
import { findOwnFile, type FolderOptions, withFolderOption } from "../own-file/find.js";
import { Sequel } from "./sequel.js";

interface Options extends LoginOptions, ChangeOptions, TestFlags, RolloutFlags, FolderOptions {
  hold?: boolean;
  force?: boolean;
}

export function registerPromote(program: Command): void {
  const command = program
    .command("promote")
    .description("activate a version that is built already")
    .argument("<template>", TEMPLATE_HELP)
    .argument("<version>", "the version's name or id")
    .option("--force", "activate it even if it has not passed its test")
    .action((template: string, version: string, options: Options) =>
      withJunit(options, (tested) =>
        activate(
          template,
          { kind: "promote", version, test: false, force: !!options.force },
          options,
          tested,
        ),
      ),
    );
  withExamples(
    withLoginOptions(
      withRolloutOptions(withTestOptions(withChangeOptions(withAcceptOption(withFolderOption(command))))),
    ),
    ["promote docker canary-7 --test --yes"],
  );
}

export function registerRollback(program: Command): void {
  const command = program
    .command("rollback")
    .description("activate the last version that was live before and has not been rolled back")
    .argument("<template>", TEMPLATE_HELP)
    .option("--hold", "keep every push and deploy from activating the rejected version again (the default)")
    .option("--no-hold", "let the next push of the rejected source activate it again")
    .action((template: string, options: Options) =>
      activate(template, { kind: "rollback", hold: options.hold ?? true }, options),
    );
  withExamples(
    withLoginOptions(withRolloutOptions(withChangeOptions(withAcceptOption(withFolderOption(command))))),
    ["rollback docker --dry-run", "rollback docker --rollout --yes"],
  );
}

function activate(
  reference: string,
  wanted: Promotion,
  options: Options,
  tested: Tested[] = [],
): Promise<void> {
  const ownFile = findOwnFile(reference, options);
  requireTest(options, [ownFile]);
  // A rollback is no time to wait for a test.
  const test = wanted.kind === "promote" ? readTest(options, ownFile) : undefined;
  const sequel = new Sequel(options);
  return withDeployment(options, async (deployment) => {
    const { failOn, silence } = options;
    const accept = acceptancesOf(ownFile, options.accept);
    const move = wanted.kind === "promote" ? { ...wanted, test: !!test } : wanted;
    const planned = await checkPromotion(deployment, reference, move, {
      organization: organizationOf(ownFile, options),
      test,
      accept,
      strictness: [{ failOn, silence }],
    });
    const { plan, template, version, live, diagnostics } = planned;
    const contentHash = options.json ? await contentHashOf(deployment, version) : null;

    if (wanted.kind === "rollback")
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
    throwOnErrors(diagnostics);
    printDiagnostics(diagnostics);
    if (planned.impact) {
      const findings = { ...findingsOfImpact(planned.impact), hasChanges: true, diagnostics };
      printVerdict(reportOf({ templates: [conclude({ name: template.name }, findings)] }));
    }

    await sequel.check(deployment, viewOf(template), ownFile);
    const isApproved = await approve(deployment, [...plan.steps, ...sequel.steps], options);
    const promoted = isApproved ? await promote(deployment, planned) : undefined;
    if (promoted?.test) {
      tested.push({ template: template.name, report: promoted.test });
      showTest(promoted.test);
    }
    if (promoted?.error) throw new FailureWithResult(promoted.error, { test: promoted.test });
    const { previous = live, late = [] } = promoted ?? {};
    printDiagnostics(late);

    const held = wanted.kind === "rollback" && wanted.hold;
    const subject = `version ${version.name} of ${template.name}`;
    const sentence =
      version === live
        ? `${plan.steps.length === 0 ? "No changes" : plan.steps[0]?.reason}: ${subject} is active already.`
        : `${options.dryRun ? "Would activate" : "Activated"} ${subject}, in place of ${previous.name}${held ? ", which is held until it is promoted" : ""}.`;
    const result = {
      template: templateJson(template),
      version: { id: version.id, name: version.name, contentHash },
      previousVersion: { id: previous.id, name: previous.name },
      variables: plan.variables,
      diagnostics: [...diagnostics, ...late],
      ...(wanted.kind === "rollback" ? { held } : { test: tested[0]?.report ?? null }),
    };
    if (promoted && wanted.kind === "rollback" && options.rollout)
      printNote(
        "If the rollout is cut short, go on with `cdktf-coder rollout`. A second rollback would go further back.",
      );
    const activation = promoted && {
      templateId: template.id,
      isNew: version !== live,
      given: accept,
      verdict: planned.impact,
      ownFile,
    };
    await sequel.conclude(deployment, activation, { steps: plan.steps, sentence, result });
  });
}
