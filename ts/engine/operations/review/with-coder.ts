// Compares a template with what Coder has, as a push or a deploy would plan it.
import { isError, OUTCOMES } from "../../../core/index.js";
import { emptySnapshot } from "../../../core/snapshots.js";
import { judge } from "../../../core/strictness.js";
import { type Deployment, findTemplate } from "../../deployment.js";
import { foresee } from "../../gate/foresight.js";
import { viewOf } from "../../observation.js";
import { type DesiredTemplate, prepare, type Prepared } from "../../plan.js";
import { isClassicFlow } from "../../settings.js";
import { readVersion } from "../../stored.js";
import { compareWithModules, withBuiltModules } from "../compare.js";
import { changedSettings, type Findings, type Reviewed, type Terms } from "./reviewed.js";
import { mainEntry, snapshotOf, type Subject } from "./subject.js";

function isElsewhere({ url }: Subject, deployment: Deployment): boolean {
  return !!url && URL.parse(url.includes("://") ? url : `https://${url}`)?.origin !== deployment.url;
}

function settingsOf({ plan, template, desired }: Prepared): Reviewed["settings"] {
  if (!template) return changedSettings({}, { ...desired.settings, name: undefined });
  const written = Object.fromEntries(
    plan.steps.flatMap(({ action }) => ("settings" in action ? Object.entries(action.settings) : [])),
  );
  const earlier = Object.entries(template.settings).filter(([key]) => key in written);
  return changedSettings(Object.fromEntries(earlier), written);
}

export async function compareWithCoder(
  deployment: Deployment,
  subject: Subject,
  { accept, isOneOfSeveral }: Terms,
): Promise<Findings> {
  const { name, desired: declared } = subject;
  const entry = mainEntry(subject);
  // Placeholders for what only Terraform knows would show as changes.
  const after = entry?.unknownFiles?.length ? undefined : snapshotOf(entry);
  if (!declared?.settings.name || subject.diagnostics.some(isError)) return { sides: { after } };
  if (isElsewhere(subject, deployment))
    return { unknown: ["its state, since its provider names another deployment"] };

  const desired: DesiredTemplate = {
    ...declared,
    accept: [...(declared.accept ?? []), ...accept],
    isOneOfSeveral,
  };
  const reference = desired.organization ? `${desired.organization}/${name}` : name;
  const found = await findTemplate(deployment, reference);
  const template = found ? viewOf(found) : undefined;
  const prepared = await prepare(deployment, desired, { template, applying: false });
  const { plan, observation } = prepared;
  const live = template && entry && (await observation.version(template.activeVersionId));
  const before = (live && (await readVersion(observation, live))) ?? undefined;
  const { impact, diagnostics } = await foresee(prepared);

  const classicParameterFlow = !!template && isClassicFlow(template.settings.useClassicParameterFlow);
  const old = before ?? emptySnapshot();
  const compared =
    after &&
    (await compareWithModules(
      { snapshot: old, withModules: async () => (live ? withBuiltModules(deployment, old, live.id) : old) },
      { snapshot: after, withModules: () => deployment.modules.attach(after) },
      { classicParameterFlow },
    ));
  const diff = compared?.diff;
  const accepted = impact?.causes.filter(({ isAccepted }) => isAccepted).map(({ risk }) => risk) ?? [];
  const harm = impact?.workspaces ? [impact.worst, accepted[0]?.outcome] : [diff?.risks[0]?.outcome];
  return {
    isNew: !template,
    hasChanges: plan.steps.length > 0,
    outcome: OUTCOMES.find((outcome) => harm.includes(outcome)),
    diff,
    impact,
    used: impact?.used,
    accepted: accepted.map(({ id }) => id),
    sides: { before: before && (compared?.before ?? before), after: compared?.after },
    settings: settingsOf(prepared),
    notes: plan.steps.filter(({ action }) => action.kind !== "configure").map(({ reason }) => reason),
    diagnostics: [...judge(plan.diagnostics, ...(desired.strictness ?? [])), ...diagnostics],
  };
}
