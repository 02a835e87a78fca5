// Activates a version, on a fresh look at its template.
import { CoderError } from "../client/index.js";
import { type Diagnostic, throwOnErrors } from "../core/index.js";
import { type Activation, type ActivationPlan, planActivation } from "../core/plan.js";
import { judge, type Strictness } from "../core/strictness.js";
import { type Deployment, requireTemplate } from "./deployment.js";
import { NO_SURROUNDINGS, Observation, viewOf } from "./observation.js";

/** A prune may archive the version between the look and the write. */
const TRIES = 3;

export interface Activated {
  /** The version that is active now. It is another one if the run gave way. */
  activeId: string;
  /** The version that was active just before. */
  previous?: { id: string; name: string };
  diagnostics: Diagnostic[];
}

interface Request {
  templateId: string;
  id: string;
  activation: Activation;
  strictness?: Strictness[];
}

export async function activate(deployment: Deployment, request: Request, tries = TRIES): Promise<Activated> {
  const { templateId, id, activation, strictness = [] } = request;
  // The template first, so that the history has its active version.
  const template = viewOf(await requireTemplate(deployment, templateId));
  const observation = new Observation(deployment, templateId);
  const plan = await observation.answer(
    (observed) => planActivation({ id, activation, observed }),
    NO_SURROUNDINGS,
    template,
  );
  const diagnostics = judge(plan.diagnostics, ...strictness);
  if (plan.activeId === id) throwOnErrors(diagnostics);
  try {
    await write(deployment, request, plan);
  } catch (error) {
    const isArchived = error instanceof CoderError && error.coderMessage?.endsWith("version is archived.");
    if (isArchived && tries > 1) return activate(deployment, request, tries - 1);
    throw error;
  }
  throwOnErrors(diagnostics);
  const live = observation.versions.find((version) => version.id === template.activeVersionId);
  return { activeId: plan.activeId, previous: live && { id: live.id, name: live.name }, diagnostics };
}

async function write(
  { client }: Deployment,
  { templateId, id }: Request,
  plan: ActivationPlan,
): Promise<void> {
  for (const write of plan.writes) {
    if (write.kind === "message") await client.updateVersion(write.id, write);
    else if (write.kind === "unarchive") await client.unarchive(id);
    else await client.activate(templateId, id);
  }
}
