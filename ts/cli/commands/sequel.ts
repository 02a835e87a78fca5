// What follows an activation: a rollout if one is asked for, and else a line on the workspaces left behind.
import { isError, throwOnErrors } from "../../core/index.js";
import type { Step } from "../../core/plan.js";
import { judge, type Strictness } from "../../core/strictness.js";
import { type Deployment, requireTemplate } from "../../engine/deployment.js";
import type { Impact } from "../../engine/gate/index.js";
import type { TemplateView } from "../../engine/observation.js";
import { errorsOf } from "../../engine/operations/diagnostics.js";
import type { PlannedPush, Pushed } from "../../engine/operations/push.js";
import type { ReportOptions } from "../../engine/operations/review/report.js";
import {
  checkRollout,
  rollOut,
  type RolloutOptions,
  type RolloutReport,
} from "../../engine/operations/rollout.js";
import { leftBehind } from "../../engine/operations/status.js";
import type { OwnFile } from "../../engine/own-file.js";
import { type ChangeOptions, conclude } from "../flags/changes.js";
import { readRollout, type RolloutFlags, rolloutStrictness, withOwnRollout } from "../flags/rollout.js";
import { rolloutLines } from "../render/rollout.js";
import { print, printDiagnostics, printNote } from "../render/terminal.js";

export interface Activation {
  templateId: string;
  /** The run has made the version active, and may so have left workspaces behind. */
  isNew: boolean;
  /** The acceptances that this template was given. */
  given: readonly string[];
  /** Those that the gate has used, and the ids of the risks that they fit. */
  verdict?: Pick<Impact, "used" | "accepted">;
  ownFile?: OwnFile;
  /** What each line begins with, in a run of several templates. */
  prefix?: string;
}

/** Absent unless the push has left its version active. */
export function activationOf(
  { result, steps, error }: Pushed,
  { entry, ownFile, impact }: PlannedPush,
): Activation | undefined {
  const templateId = result.template.id;
  if (error || !result.active || !templateId) return undefined;
  const isNew = steps.some(({ action }) => action.kind === "activate") && impact?.workspaces?.length !== 0;
  return { templateId, isNew, given: entry.accept ?? [], verdict: impact, ownFile };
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

  /** For the summary, which need not advise what the rollout does. */
  get reportOptions(): ReportOptions {
    return { rolloutOf: (file) => this.#rollout && withOwnRollout(this.#rollout, file) };
  }

  /** Throws if the rollout could not follow. It comes before any write. A new template has no workspaces. */
  async check(deployment: Deployment, template?: TemplateView, file?: OwnFile): Promise<void> {
    if (!this.#rollout || !template) return;
    const terms = {
      dryRun: this.options.dryRun,
      template: { id: template.id, name: template.settings.name ?? "" },
    };
    const options = withOwnRollout(this.#rollout, file);
    const found = await checkRollout(deployment, template.organizationId, options, terms);
    const diagnostics = judge(found, ...rolloutStrictness(this.options, file));
    throwOnErrors(diagnostics);
    printDiagnostics(diagnostics);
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
    const { ownFile } = activation;
    let rollout = null;
    let diagnostics;
    try {
      const template = await requireTemplate(deployment, activation.templateId);
      const options = withOwnRollout(
        { ...this.#rollout, accept: this.#acceptedByFlags(activation) },
        ownFile,
      );
      rollout = await rollOut(deployment, template, options, {
        strictness: rolloutStrictness(this.options, ownFile),
      });
      const [counts = "", ...reasons] = rolloutLines(rollout);
      if (!this.options.json) print([prefix + counts, ...reasons]);
      diagnostics = rollout.diagnostics;
    } catch (error) {
      diagnostics = errorsOf(error);
    }
    printDiagnostics(diagnostics);
    if (diagnostics.some(isError)) process.exitCode = 1;
    return { rollout };
  }

  /**
   * `--accept` holds for the whole run. The `accept` of a template's own file only lets a version go live, as the
   * prop does: what is done to people's workspaces takes its `rollout.accept`.
   */
  #acceptedByFlags({ verdict, given }: Activation): string[] {
    const flagged = given.filter((it) => this.options.accept?.includes(it));
    const used = flagged.filter((it) => verdict?.used.includes(it)).map((it) => it.trim());
    const ids = verdict?.accepted.filter((id) => used.some((it) => it === id || it.startsWith(`${id}@`)));
    return [...flagged, ...(ids ?? [])];
  }
}
