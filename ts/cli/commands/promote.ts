// promote and rollback, which differ only in who picks the version.
import type { Command } from "commander";
import type { Rollout } from "../../core/plan.js";
import { requireTemplate } from "../../engine/deployment.js";
import { applyRollout, prepareRollout } from "../../engine/rollout.js";
import { contentHashOf } from "../../engine/stored.js";
import { approve, type ChangeOptions, conclude, templateJson, withChangeOptions } from "../changes.js";
import { TEMPLATE_HELP } from "../flags.js";
import { withExamples } from "../help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../login.js";
import { printNote, visible } from "../terminal.js";

type Options = LoginOptions & ChangeOptions;

export function registerPromote(program: Command): void {
  const command = program
    .command("promote")
    .description("activate a version that is built already")
    .argument("<template>", TEMPLATE_HELP)
    .argument("<version>", "the version's name or id")
    .action((template: string, version: string, options: Options) =>
      activate(template, { kind: "promote", version }, options),
    );
  withExamples(withLoginOptions(withChangeOptions(command)), ["promote docker canary-7 --yes"]);
}

export function registerRollback(program: Command): void {
  const command = program
    .command("rollback")
    .description("activate the newest good version that is older than the active one")
    .argument("<template>", TEMPLATE_HELP)
    .action((template: string, options: Options) => activate(template, { kind: "rollback" }, options));
  withExamples(withLoginOptions(withChangeOptions(command)), [
    "rollback docker --dry-run",
    "rollback docker --yes",
  ]);
}

function activate(reference: string, rollout: Rollout, options: Options): Promise<void> {
  return withDeployment(options, async (deployment) => {
    const template = await requireTemplate(deployment, reference);
    const prepared = await prepareRollout(deployment, template, rollout);
    const { plan, versions } = prepared;
    const version = versions.find(({ id }) => id === plan.versionId)!;
    const live = versions.find(({ id }) => id === template.active_version_id)!;
    const contentHash = options.json ? await contentHashOf(deployment, version) : null;

    if (rollout.kind === "rollback")
      printNote(
        visible(
          `Chose ${version.name}: the newest version before ${live.name} that built and is not archived.`,
        ),
      );
    if (plan.variables.length > 0)
      printNote(
        visible(
          `Variables return to the values in ${version.name}, which may revert: ${plan.variables.join(", ")}.`,
        ),
      );
    if (await approve(deployment, plan.steps, options)) {
      const { error } = await applyRollout(deployment, prepared);
      if (error) throw error;
    }

    const subject = `version ${version.name} of ${template.name}`;
    const sentence =
      plan.steps.length === 0
        ? `No changes: ${subject} is active already.`
        : `${options.dryRun ? "Would activate" : "Activated"} ${subject}, in place of ${live.name}.`;
    conclude(plan.steps, options, sentence, {
      template: templateJson(template),
      version: { id: version.id, name: version.name, contentHash },
      previousVersion: { id: live.id, name: live.name },
      variables: plan.variables,
    });
  });
}
