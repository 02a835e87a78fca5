// What is done to a template with no plan: reading, listing and deleting.
import { CoderError, type Template, type TemplateAcl, type TemplateVersion } from "../client/index.js";
import { type Diagnostic, failure } from "../core/index.js";
import { type DeletionPolicy, planDeletion } from "../core/plan.js";
import { type Deployment, findOrganization, requireTemplate } from "./deployment.js";
import { NO_SURROUNDINGS, Observation, type TemplateView } from "./observation.js";
import { capabilities } from "./plan.js";

export interface Refreshed {
  template: Template;
  /** Holds the versions that were asked for and, under a licence, the ACL. A plan can go on from it. */
  observation: Observation;
}

/** Reads all at once, so that it takes one round trip. Null if the template is gone. */
export async function refreshTemplate(
  deployment: Deployment,
  id: string,
  wanted: { versionIds: string[]; acl: boolean },
): Promise<Refreshed | null> {
  const observation = new Observation(deployment, id);
  const rest = Promise.all([
    observation.loadVersions(wanted.versionIds),
    capabilities(deployment).then(async ({ features }) => {
      if (wanted.acl && features.includes("template_rbac")) await observation.loadAcl();
    }),
  ]);
  // These fail if the template is gone.
  rest.catch(() => {});
  const template = await deployment.client.template(id);
  if (!template) return null;
  await rest;
  return { template, observation };
}

export interface Described {
  template: Template;
  activeVersion: TemplateVersion | null;
  /** Null without the licence, or the right to see it. */
  acl: TemplateAcl | null;
}

export async function describeTemplate(deployment: Deployment, reference: string): Promise<Described> {
  const template = await requireTemplate(deployment, reference);
  const [activeVersion, acl] = await Promise.all([
    deployment.client.version(template.active_version_id),
    visibleAcl(deployment, template.id),
  ]);
  return { template, activeVersion, acl };
}

async function visibleAcl({ client }: Deployment, templateId: string): Promise<TemplateAcl | null> {
  if (!(await client.features()).has("template_rbac")) return null;
  try {
    return await client.acl(templateId);
  } catch (error) {
    if (!(error instanceof CoderError && error.coderMessage)) throw error;
    if (error.code === "coder-forbidden" || [403, 404].includes(error.status ?? 0)) return null;
    throw error;
  }
}

/** What there is to say before a template goes. */
export function checkDeletion(
  deployment: Deployment,
  template: TemplateView,
  policy: DeletionPolicy,
): Promise<Diagnostic[]> {
  return new Observation(deployment, template.id).answer(
    (it) => planDeletion(policy, it),
    NO_SURROUNDINGS,
    template,
  );
}

/** Succeeds if it is gone already. */
export async function deleteTemplate({ client }: Deployment, { id, settings }: TemplateView): Promise<void> {
  try {
    await client.deleteTemplate(id);
  } catch (error) {
    if (!(error instanceof CoderError && error.code === "template-has-workspaces")) throw error;
    const detail = `Delete them first, stopped ones too: \`coder list --search template:${settings.name}\` lists them.`;
    throw failure(error.code, "Cannot delete the template: it still has workspaces", detail);
  }
}

/** Those of the deployment's organization, or else all that the user can see. */
export async function listTemplates(deployment: Deployment, inOrganization: boolean): Promise<Template[]> {
  return deployment.client.templates(inOrganization ? (await findOrganization(deployment)).id : undefined);
}

/** Oldest first, archived ones included. */
export function listVersions({ client }: Deployment, template: Template): Promise<TemplateVersion[]> {
  return client.versions(template.id);
}
