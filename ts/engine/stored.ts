// A version as Coder stores it.
import type { Template, TemplateVersion } from "../client/index.js";
import { failure } from "../core/index.js";
import { type Side, storedSide } from "../core/sides.js";
import { type Deployment, requireTemplate } from "./deployment.js";
import { Observation } from "./observation.js";

export interface OpenedVersion {
  template: Template;
  version: TemplateVersion;
  side: Required<Side>;
}

/** A version's files and values. Null if its files are refused or unreadable. */
export async function readVersion(
  observation: Observation,
  { id, job }: TemplateVersion,
): Promise<Required<Side> | null> {
  const [contents, variables] = await Promise.all([
    observation.contents(job.file_id),
    job.completed_at ? observation.variables(id) : [],
  ]);
  return contents && storedSide(contents, variables);
}

/** Null if the version's files are refused or unreadable. They are not kept in memory. */
export async function contentHashOf(
  { client }: Deployment,
  { job }: TemplateVersion,
): Promise<string | null> {
  return (await new Observation(client).contents(job.file_id))?.contentHash ?? null;
}

/** By name or id, or else `active` or `latest` as in `coder templates pull`. */
async function findVersion({ client }: Deployment, template: Template, wanted?: string) {
  if (wanted === undefined) return client.version(template.active_version_id);
  const versions = await client.versions(template.id);
  const id = wanted === "active" ? template.active_version_id : wanted;
  return (
    versions.find((version) => version.name === wanted) ??
    versions.findLast((version) => (wanted === "latest" ? !version.archived : version.id === id))
  );
}

/** Reads `[organization/]template[@version]`. Without a version, it is the active one. */
export async function openVersion(deployment: Deployment, reference: string): Promise<OpenedVersion> {
  const [name = "", wanted] = reference.split(/@(.*)/s);
  const template = await requireTemplate(deployment, name);
  const version = await findVersion(deployment, template, wanted);
  if (!version) {
    const detail = `\`cdktf-coder versions ${template.name}\` lists them.`;
    throw failure("version-not-found", `there is no version "${wanted}" of ${template.name}`, detail);
  }
  const side = await readVersion(new Observation(deployment.client, template.id), version);
  if (side) return { template, version, side };
  throw failure(
    "version-unreadable",
    `the files of version ${version.name} cannot be read`,
    "Either this token's user may not edit the template, or Coder holds an archive that it cannot unpack.",
  );
}
