// Compares a template with what Coder has, as a push or a deploy would plan it.
import { isError } from "../../../core/index.js";
import { judge } from "../../../core/strictness.js";
import { type Deployment, findTemplate } from "../../deployment.js";
import { viewOf } from "../../observation.js";
import { type DesiredTemplate, prepare, type Prepared } from "../../plan.js";
import { changingEntry, examine } from "./planned.js";
import type { Findings, Terms } from "./reviewed.js";
import { mainEntry, snapshotOf, type Subject } from "./subject.js";

function isElsewhere({ url }: Subject, deployment: Deployment): boolean {
  return !!url && URL.parse(url.includes("://") ? url : `https://${url}`)?.origin !== deployment.url;
}

/** The page evaluates the sides of a change, so they get the modules that the gate has fetched. */
async function withModules(
  { modules }: Deployment,
  { template, gate }: Prepared,
  { before, after }: NonNullable<Findings["sides"]>,
): Promise<Findings["sides"]> {
  const live = before && template && (await gate.fleet.updates.snapshot(template.activeVersionId));
  return { before: live ?? before, after: after && (await modules.attach(after)) };
}

export async function compareWithCoder(
  deployment: Deployment,
  subject: Subject,
  { accept, isOneOfSeveral }: Terms,
): Promise<Findings> {
  const { name, desired: declared } = subject;
  const main = mainEntry(subject);
  if (!declared?.settings.name || subject.diagnostics.some(isError))
    return { sides: { after: main?.unknownFiles?.length ? undefined : snapshotOf(main) } };
  if (isElsewhere(subject, deployment))
    return { unknown: ["its state, since its provider names another deployment"] };

  const desired: DesiredTemplate = {
    ...declared,
    accept: [...(declared.accept ?? []), ...accept],
    isOneOfSeveral,
  };
  const found = await findTemplate(deployment, name, desired.organization);
  const template = found ? viewOf(found) : undefined;
  const prepared = await prepare(deployment, desired, { template, applying: false });
  const findings = await examine(
    prepared,
    changingEntry(prepared) ?? (main && desired.versions?.indexOf(main)),
  );
  const { diff, sides = {}, diagnostics = [] } = findings;
  return {
    ...findings,
    sides: diff?.publishes ? await withModules(deployment, prepared, sides) : sides,
    diagnostics: [...judge(prepared.plan.diagnostics, ...(desired.strictness ?? [])), ...diagnostics],
  };
}
