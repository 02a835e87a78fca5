// Promoting and rolling back, which differ only in who picks the version.
import { type Diagnostic, type DiagnosticError, throwOnErrors } from "../../core/index.js";
import type { VersionCommand } from "../../core/plan.js";
import type { Strictness } from "../../core/strictness.js";
import { type Deployment, requireTemplate, type TemplateVersion } from "../deployment.js";
import type { Impact } from "../gate/index.js";
import {
  applyVersionCommand,
  type PreparedVersionCommand,
  prepareVersionCommand,
} from "../version-commands.js";
import { viewOf } from "../observation.js";
import type { TestOptions, TestReport } from "../testing/index.js";
import { notShown } from "./diagnostics.js";

export type Promotion = Extract<VersionCommand, { kind: "promote" | "rollback" }>;

export interface PromotionOptions {
  accept?: readonly string[];
  strictness?: Strictness[];
  test?: TestOptions;
  /** For a reference that names none. @default - the deployment's */
  organization?: string;
}

export interface PlannedPromotion extends PreparedVersionCommand {
  options: PromotionOptions;
  /** The version to activate. */
  version: TemplateVersion;
  /** The version that is active. */
  live: TemplateVersion;
  /** The gate's. With an error among them, the promotion must not go ahead. */
  diagnostics: Diagnostic[];
  /** Absent if the version is active already. */
  impact?: Impact;
}

export interface Promoted {
  /** The version that was active just before. */
  previous: { id: string; name: string };
  test?: TestReport;
  /** The warnings that the plan did not have. */
  late: Diagnostic[];
  error?: DiagnosticError;
}

/** Writes nothing. Throws if there is no version to activate. */
export async function checkPromotion(
  deployment: Deployment,
  reference: string,
  wanted: Promotion,
  options: PromotionOptions = {},
): Promise<PlannedPromotion> {
  const prepared = await prepareVersionCommand(
    deployment,
    await requireTemplate(deployment, reference, options.organization),
    wanted,
  );
  const { plan, template, observation, gate } = prepared;
  const version = observation.versions.find(({ id }) => id === plan.versionId)!;
  const live = observation.versions.find(({ id }) => id === template.active_version_id)!;
  if (version === live) return { ...prepared, options, version, live, diagnostics: [] };
  const impact = await gate.measure({
    template: viewOf(template),
    target: { versionId: version.id },
    stakes: "activation",
    accept: options.accept,
    strictness: options.strictness,
    isRollback: wanted.kind === "rollback",
    isTested: !!options.test,
  });
  return { ...prepared, options, version, live, diagnostics: impact.diagnostics, impact };
}

export async function promote(deployment: Deployment, planned: PlannedPromotion): Promise<Promoted> {
  throwOnErrors(planned.diagnostics);
  const { error, activated, tests, diagnostics } = await applyVersionCommand(
    deployment,
    planned,
    planned.options,
  );
  const { id, name } = activated?.previous ?? planned.live;
  return { previous: { id, name }, test: tests[0], late: notShown(diagnostics, planned.diagnostics), error };
}

/**
 * Rolls back and holds, with no question asked. It does nothing if `rejectedId` is no longer the active
 * version, and throws if the gate refuses.
 */
export async function rollBackFrom(
  deployment: Deployment,
  templateId: string,
  rejectedId: string,
  options: PromotionOptions = {},
): Promise<{ version: { id: string; name: string }; diagnostics: Diagnostic[] } | undefined> {
  const planned = await checkPromotion(deployment, templateId, { kind: "rollback", hold: true }, options);
  if (planned.live.id !== rejectedId) return undefined;
  const { error, late } = await promote(deployment, planned);
  if (error) throw error;
  const { id, name } = planned.version;
  return { version: { id, name }, diagnostics: [...planned.diagnostics, ...late] };
}
