// Carries out a plan, and plans again whenever it meets another run.
import { setTimeout as sleep } from "node:timers/promises";
import { type Diagnostic, DiagnosticError, throwOnErrors } from "../core/index.js";
import { type Overlap, type Plan, remember } from "../core/plan.js";
import { judge } from "../core/strictness.js";
import { type Deployment, requireTemplate } from "./deployment.js";
import { viewOf } from "./observation.js";
import { prepare, type Prepared } from "./plan.js";
import { type Applied, Run } from "./run.js";

const MOST_PLANS = 8;
/** Time for the run that built a version to name it, before this one looks at it. */
const NAMING_MS = 1000;

export interface Result extends Applied {
  /** The last plan. */
  plan: Plan;
  /** The version that is active, as far as the run has seen. */
  activeId?: string;
  memory: string;
}

/** Throws if the plan has errors. A step that fails is reported in the result, beside what to remember. */
export async function apply(deployment: Deployment, first: Prepared): Promise<Result> {
  throwOnErrors(first.plan.diagnostics);
  const overlap: Overlap = {
    firstLive: first.template?.activeVersionId ?? "",
    versionsSeen: first.observation.versions.length,
    awaited: [],
  };
  let prepared = first;
  let earlier: Pick<Result, "done" | "diagnostics" | "tests"> = { done: [], diagnostics: [], tests: [] };
  for (let plans = 1; ; plans++) {
    const { plan, desired, organization, template, observation, gate } = prepared;
    const versionIds = plan.versions.map(({ id }) => id);
    const run = new Run(deployment, {
      desired,
      organizationId: organization.id,
      template,
      versionIds,
      gate,
    });
    const mayPlanAgain = plans < MOST_PLANS;
    const concurrent = observation.versions.find(({ id }) => mayPlanAgain && id === plan.concurrentBuild);
    const applied = await (concurrent ? run.share(concurrent) : run.all(plan.steps));
    const result: Result = {
      ...applied,
      plan,
      done: [...earlier.done, ...applied.done],
      tests: [...earlier.tests, ...applied.tests],
      diagnostics: [...earlier.diagnostics, ...applied.diagnostics],
      activeId:
        applied.activated?.activeId ?? applied.template?.active_version_id ?? template?.activeVersionId,
      memory: remember(plan, run.progress),
    };
    if (!(concurrent ? !applied.error : run.metOther && mayPlanAgain)) return result;

    overlap.beganMs ??= run.beganMs;
    if (concurrent) overlap.awaited.push(concurrent.id);
    else
      deployment.report({
        kind: "step",
        text: "Plan again: another run took that name",
        template: desired.settings.name,
      });
    if (concurrent && desired.versions?.some(({ name }) => name)) await sleep(NAMING_MS);
    try {
      prepared = await planAgain(deployment, prepared, result, overlap);
      const isNew = ({ code }: Diagnostic) => !first.plan.diagnostics.some((it) => it.code === code);
      earlier = {
        done: result.done,
        tests: result.tests,
        diagnostics: judge(prepared.plan.diagnostics.filter(isNew), ...(desired.strictness ?? [])),
      };
      throwOnErrors([...earlier.diagnostics, ...prepared.plan.diagnostics.filter((it) => !isNew(it))]);
    } catch (error) {
      if (error instanceof DiagnosticError) return { ...result, error };
      throw error;
    }
  }
}

async function planAgain(
  deployment: Deployment,
  last: Prepared,
  { templateId, memory }: Result,
  overlap: Overlap,
): Promise<Prepared> {
  const { desired, organization } = last;
  // A caller with state never takes over a template that another run has just created.
  const template = templateId
    ? await requireTemplate(deployment, templateId)
    : !desired.policy.remembers &&
      (await deployment.client.templateByName(organization.id, desired.settings.name ?? ""));
  const remembered = { entries: last.remembered.entries, memory: desired.policy.remembers ? memory : "" };
  return prepare(deployment, desired, {
    template: template ? viewOf(template) : undefined,
    remembered,
    applying: true,
    overlap,
  });
}
