// What follows an activation: a rollout if one is asked for, and else a line on the workspaces left behind.
import { isError } from "../../core/index.js";
import type { Step } from "../../core/plan.js";
import { passed, type Strictness } from "../../core/strictness.js";
import { type Deployment, requireTemplate } from "../../engine/deployment.js";
import type { TemplateView } from "../../engine/observation.js";
import { errorsOf } from "../../engine/operations/diagnostics.js";
import type { PlannedPush, Pushed } from "../../engine/operations/push.js";
import {
  checkRollout,
  rollOut,
  type RolloutOptions,
  type RolloutReport,
} from "../../engine/operations/rollout.js";
import { leftBehind } from "../../engine/operations/status.js";
import { type ChangeOptions, conclude } from "../flags/changes.js";
import { readRollout, type RolloutFlags } from "../flags/rollout.js";
import { rolloutLines } from "../render/rollout.js";
import { print, printDiagnostics, printNote } from "../render/terminal.js";

export interface Activation {
  templateId: string;
  /** The run has made the version active, and may so have left workspaces behind. */
  isNew: boolean;
  /** What lets harm through in this template. */
  accept: readonly string[];
  /** What each line begins with, in a run of several templates. */
  prefix?: string;
}

/** Absent unless the push has left its version active. */
export function activationOf(
  { result, steps, error }: Pushed,
  { entry, impact }: PlannedPush,
): Activation | undefined {
  const templateId = result.template.id;
  if (error || !result.active || !templateId) return undefined;
  const isNew = steps.some(({ action }) => action.kind === "activate") && impact?.workspaces?.length !== 0;
  return { templateId, isNew, accept: [...(entry.accept ?? []), ...(impact?.accepted ?? [])] };
}

export class Sequel {
  readonly #rollout?: RolloutOptions;

  /** Throws on bad usage. */
  constructor(private readonly options: RolloutFlags & ChangeOptions & Strictness) {
    this.#rollout = readRollout(options);
  }

  /** For the plan that is shown, so that one answer covers both. */
  get steps(): { reason: string }[] {
    return this.#rollout ? [{ reason: "Roll the version out to the workspaces" }] : [];
  }

  /** Throws if the rollout could not follow. It comes before any write. A new template has no workspaces. */
  async check(deployment: Deployment, template?: TemplateView): Promise<void> {
    if (!this.#rollout || !template) return;
    const terms = {
      dryRun: this.options.dryRun,
      template: { id: template.id, name: template.settings.name ?? "" },
    };
    printDiagnostics(
      passed(await checkRollout(deployment, template.organizationId, this.#rollout, terms), this.options),
    );
  }

  /** Prints a command's sentence and goes on, or goes on and prints its JSON. */
  async conclude(
    deployment: Deployment,
    activation: Activation | undefined,
    { steps, sentence, result }: { steps: readonly Step[]; sentence: string; result: object },
  ): Promise<void> {
    if (!this.options.json) conclude(steps, this.options, sentence, result);
    const added = await this.run(deployment, activation);
    if (this.options.json) conclude(steps, this.options, sentence, { ...result, ...added });
  }

  /**
   * `activation` is absent if the version is not active, or the run is dry. A failure sets the exit code.
   * The result is what `--json` gains.
   */
  async run(deployment: Deployment, activation?: Activation): Promise<{ rollout?: RolloutReport | null }> {
    const prefix = activation?.prefix ?? "";
    if (!this.#rollout) {
      const note = activation?.isNew && (await leftBehind(deployment, { id: activation.templateId }));
      if (note) printNote(prefix + note);
      return {};
    }
    if (!activation) return { rollout: null };
    const { failOn, silence, json } = this.options;
    let rollout = null;
    let diagnostics;
    try {
      const template = await requireTemplate(deployment, activation.templateId);
      const options = { ...this.#rollout, accept: [...activation.accept] };
      rollout = await rollOut(deployment, template, options, { strictness: [{ failOn, silence }] });
      const [counts = "", ...reasons] = rolloutLines(rollout);
      if (!json) print([prefix + counts, ...reasons]);
      diagnostics = rollout.diagnostics;
    } catch (error) {
      diagnostics = errorsOf(error);
    }
    printDiagnostics(diagnostics);
    if (diagnostics.some(isError)) process.exitCode = 1;
    return { rollout };
  }
}
