// Activates a version, on a fresh look at its template and its workspaces.
import { CoderError } from "../client/index.js";
import { type Diagnostic, isError, throwOnErrors } from "../core/index.js";
import { type Activation, type ActivationPlan, planActivation, type Remark } from "../core/plan.js";
import { judge, type Strictness } from "../core/strictness.js";
import { type Deployment, requireTemplate } from "./deployment.js";
import type { Impact } from "./gate/index.js";
import { NO_SURROUNDINGS, Observation, type TemplateView, viewOf } from "./observation.js";

/** A prune may archive the version between the look and the write, and any write's reply may be lost. */
const TRIES = 3;

export interface Activated {
  /** The version that is active now. It is another one if the run gave way. */
  activeId: string;
  /** The version that was active just before. */
  previous?: { id: string; name: string };
  /** What the gate measured just before the write. */
  impact?: Impact;
  diagnostics: Diagnostic[];
}

interface Request {
  templateId: string;
  id: string;
  activation: Activation;
  strictness?: Strictness[];
  /** Measures the version's impact on the template as it is now. */
  gate: (template: TemplateView) => Promise<Impact>;
  /** Called once the version is live, whatever fails afterwards. */
  onLive: () => void;
}

interface Look {
  template: TemplateView;
  observation: Observation;
  plan: ActivationPlan;
}

export async function activate(deployment: Deployment, request: Request, tries = TRIES): Promise<Activated> {
  const { id, strictness = [] } = request;
  const { seen, impact } = await passGate(deployment, request);
  const { template, observation, plan } = seen;
  const diagnostics = [...judge(plan.diagnostics, ...strictness), ...(impact?.diagnostics ?? [])];
  if (plan.activeId === id) throwOnErrors(diagnostics);
  try {
    await goLive(deployment, request, seen);
  } catch (error) {
    const isArchived = error instanceof CoderError && error.coderMessage?.endsWith("version is archived.");
    if (isArchived && tries > 1) return activate(deployment, request, tries - 1);
    throw error;
  }
  if (plan.activeId === id) request.onLive();
  // An interrupt must not leave a version that has been live marked as one that has not.
  diagnostics.push(...(await tryToWrite(deployment, plan.after)));
  throwOnErrors(diagnostics);
  const live = observation.versions.find((version) => version.id === template.activeVersionId);
  return { activeId: plan.activeId, previous: live && { id: live.id, name: live.name }, impact, diagnostics };
}

async function look(deployment: Deployment, { templateId, id, activation }: Request): Promise<Look> {
  // The template first, so that the history has its active version.
  const template = viewOf(await requireTemplate(deployment, templateId));
  const observation = new Observation(deployment, templateId);
  const plan = await observation.answer(
    (observed) => planActivation({ id, activation, observed }),
    NO_SURROUNDINGS,
    template,
  );
  return { template, observation, plan };
}

/** Judging workspaces takes time, so it looks again afterwards, until the verdict is about the active version. */
async function passGate(deployment: Deployment, request: Request): Promise<{ seen: Look; impact?: Impact }> {
  let seen = await look(deployment, request);
  while (seen.plan.activates) {
    const impact = await request.gate(seen.template);
    if (impact.workspaces?.length === 0 || impact.diagnostics.some(isError)) return { seen, impact };
    const judgedOver = seen.template.activeVersionId;
    seen = await look(deployment, request);
    if (seen.plan.activates && seen.template.activeVersionId === judgedOver) return { seen, impact };
  }
  return { seen };
}

/** If it fails, the messages are as they were. */
async function goLive(deployment: Deployment, request: Request, { plan, observation }: Look): Promise<void> {
  const { client } = deployment;
  try {
    for (const remark of plan.before) await writeRemark(deployment, remark);
    if (plan.unarchives) await client.unarchive(request.id);
    if (plan.activates) await client.activate(request.templateId, request.id);
  } catch (error) {
    const isLive = mayHaveActed(error) && (await isActive(deployment, request));
    if (isLive) return;
    const edited = observation.versions.filter(({ id }) => plan.before.some((it) => it.id === id));
    // With no answer the version may be live, and a mark does no harm on one that still is.
    if (isLive === false) await tryToWrite(deployment, edited);
    throw error;
  }
}

/** Undefined if Coder does not say. */
async function isActive({ client }: Deployment, { templateId, id }: Request): Promise<boolean | undefined> {
  const template = await client
    .withSignal(undefined)
    .template(templateId)
    .catch(() => null);
  return template ? template.active_version_id === id : undefined;
}

export function mayHaveActed(error: unknown): boolean {
  return error instanceof CoderError && error.mayHaveActed;
}

/** Writing a message twice does no harm, so a lost reply is met with another try. */
export async function writeRemark(deployment: Deployment, remark: Remark, tries = TRIES): Promise<void> {
  try {
    await deployment.client.updateVersion(remark.id, { message: remark.message });
  } catch (error) {
    if (!mayHaveActed(error) || tries === 1) throw error;
    await writeRemark(deployment, remark, tries - 1);
  }
}

/** It outlasts an interrupt, and gives a warning for each that fails. */
async function tryToWrite(deployment: Deployment, remarks: Remark[]): Promise<Diagnostic[]> {
  const unstoppable = { ...deployment, client: deployment.client.withSignal(undefined) };
  const warnings: Diagnostic[] = [];
  for (const remark of remarks) {
    await writeRemark(unstoppable, remark).catch((error: unknown) => {
      if (!(error instanceof CoderError)) throw error;
      warnings.push({
        severity: "warning",
        code: "mark-unwritten",
        summary: "what became of a version could not be recorded in its message",
        detail: `${error.diagnostics[0]?.summary}\nUntil it is, a rollback may choose another version than you expect.`,
      });
    });
  }
  return warnings;
}
