// What is done to a template with no plan: reading, listing and deleting.
import { setTimeout as sleep } from "node:timers/promises";
import { CoderError, type Template, type TemplateAcl, type TemplateVersion } from "../client/index.js";
import { type Diagnostic, failure } from "../core/index.js";
import { type DeletionPolicy, planDeletion } from "../core/plan.js";
import { type Deployment, findOrganization, requireTemplate } from "./deployment.js";
import { NO_SURROUNDINGS, Observation, type TemplateView } from "./observation.js";
import { capabilities } from "./plan.js";
import { isLeftover, PREFIX } from "./testing/names.js";

const UNDO_POLL_MS = 500;
/** How long a run that has deleted its test workspace gets to delete its template. */
const UNDO_GRACE_MS = 5000;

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

/**
 * Deletes a template that this run has just made with so many entries, and goes on after an interrupt.
 * False if it stays, as it does once someone has made a version or a workspace of it.
 */
export async function undoCreate(deployment: Deployment, id: string, entries: number): Promise<boolean> {
  const client = deployment.client.withSignal(undefined);
  try {
    const versions = await client.versions(id);
    const authors = new Set(versions.map(({ created_by }) => created_by.username));
    if (versions.length > entries || authors.size > 1) return false;
    await client.deleteTemplate(id);
    return true;
  } catch (error) {
    if (error instanceof CoderError) return false;
    throw error;
  }
}

/** Waits while an interrupted run is still undoing its create of this name. True if the name is free then. */
export async function awaitUndo(
  deployment: Deployment,
  organizationId: string,
  name: string,
): Promise<boolean> {
  const { client, signal } = deployment;
  let lastSeenMs = 0;
  for (let template; (template = await client.templateByName(organizationId, name));) {
    const { id } = template;
    const leaving = (await client.workspaces.own(PREFIX)).find(
      ({ name, template_id, latest_build: { transition, job } }) =>
        template_id === id &&
        !isLeftover(name) &&
        (transition === "delete" || job.status.startsWith("cancel")),
    );
    if (leaving && !lastSeenMs)
      deployment.report({ kind: "wait", template: name, text: "Wait for an interrupted run to clean up" });
    if (leaving) lastSeenMs = Date.now();
    if (Date.now() - lastSeenMs > UNDO_GRACE_MS) return false;
    await sleep(UNDO_POLL_MS, undefined, { signal });
  }
  return true;
}

/** Whether one of the references, each an id, `organization/name` or a name, stands for the template. */
export async function isAmong(
  { client }: Deployment,
  template: TemplateView,
  references: string[],
): Promise<boolean> {
  for (const reference of references.map((it) => it.toLowerCase())) {
    const [name, organization] = reference.split("/").reverse();
    if (reference === template.id) return true;
    if (name !== template.settings.name?.toLowerCase()) continue;
    if (!organization || (await client.organization(organization))?.id === template.organizationId)
      return true;
  }
  return false;
}

/** It is the same under every URL. The client asks once a run. */
export async function deploymentId({ client }: Deployment): Promise<string | undefined> {
  return (await client.buildInfo()).deployment_id || undefined;
}

export async function hasOrganization({ client }: Deployment, id: string): Promise<boolean> {
  return (await client.organization(id)) !== null;
}

/** Those of the deployment's organization, or else all that the user can see. */
export async function listTemplates(deployment: Deployment, inOrganization: boolean): Promise<Template[]> {
  return deployment.client.templates(inOrganization ? (await findOrganization(deployment)).id : undefined);
}
