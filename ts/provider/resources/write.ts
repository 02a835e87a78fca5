// Creates or updates a template.
import { type Diagnostic, DiagnosticError, failure, isError } from "../../core/index.js";
import { judge } from "../../core/strictness.js";
import { wordsFor } from "../../core/words.js";
import { apply } from "../../engine/apply.js";
import { requireTemplate } from "../../engine/deployment.js";
import { viewOf } from "../../engine/observation.js";
import { prepare } from "../../engine/plan.js";
import { deploymentId, undoCreate } from "../../engine/templates.js";
import type { Stored, Values } from "../protocol/index.js";
import { desiredBy } from "./config.js";
import type { Context } from "./context.js";
import { checkAgainstPlan } from "./planned.js";
import { appliedState, rememberedIn, viewIn } from "./state.js";

export async function write(
  context: Context,
  config: Values,
  planned: Values,
  prior: { state: Values; private: string } | null,
): Promise<Stored> {
  const deployment = context.connected();
  const { desired, diagnostics } = desiredBy(config, { prior: prior?.state });
  context.judged(config, diagnostics);
  const template = prior ? viewOf(await requireTemplate(deployment, viewIn(prior.state).id)) : undefined;
  const remembered = prior ? rememberedIn(prior.state, prior.private) : undefined;
  const strictness = context.strictnessFor(config);
  const [prepared, home] = await Promise.all([
    prepare(deployment, { ...desired, strictness }, { template, remembered, applying: true }),
    deploymentId(deployment),
  ]);
  // The plan has shown its warnings already, unless they are about a version that went live since.
  const news = context
    .judged(config, prepared.plan.diagnostics)
    .filter(() => template?.activeVersionId !== remembered?.shownLive);
  checkAgainstPlan(planned, prepared);

  const applied = await apply(deployment, prepared);
  const { error, templateId } = applied;
  if (error && prior)
    return { state: prior.state, private: applied.memory, diagnostics: [...error.diagnostics] };
  if (error && !templateId) throw error;
  const stored = {
    state: appliedState(planned, applied, home),
    private: applied.memory,
    diagnostics: [...news, ...applied.diagnostics],
  };
  if (prior || !templateId) return stored;

  const undo = () => undoCreate(deployment, templateId, desired.versions?.length ?? 0);
  // An error beside a state would taint the resource, and the next apply would delete a live template.
  const warnings = error?.diagnostics.map(asWarning) ?? [];
  if (!error || !judge(warnings, ...strictness).some(isError))
    return { ...stored, diagnostics: [...stored.diagnostics, ...warnings], undo };
  const reference = `${prepared.organization.name}/${desired.settings.name}`;
  const [summary, detail] = (await undo())
    ? ["it is deleted again, since it could not be finished", "Apply again once the cause is removed."]
    : ["it is unfinished and not in the state, and could not be deleted", wordsFor("howToImport", reference)];
  throw new DiagnosticError([...error.diagnostics, ...failure("create-undone", summary, detail).diagnostics]);
}

function asWarning(failed: Diagnostic): Diagnostic {
  const detail = `The template is created and live, but unfinished. Apply again to do the rest.\n\n${failed.detail}`;
  return { ...failed, severity: "warning", detail: detail.trim() };
}
