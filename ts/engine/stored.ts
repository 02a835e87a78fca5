// A version as Coder stores it.
import type { Template, TemplateVersion } from "../client/index.js";
import { failure } from "../core/index.js";
import { lookUpVersion } from "../core/plan.js";
import { type StoredSnapshot, storedSnapshot } from "../core/snapshots.js";
import { type Deployment, requireTemplate } from "./deployment.js";
import { NO_SURROUNDINGS, Observation, viewOf } from "./observation.js";

export interface OpenedVersion {
  template: Template;
  version: TemplateVersion;
  snapshot: StoredSnapshot;
}

/** A version's files and values. Null if its files are refused or unreadable. */
export async function readVersion(
  observation: Observation,
  { id, job }: TemplateVersion,
): Promise<StoredSnapshot | null> {
  const [contents, variables] = await Promise.all([
    observation.contents(job.file_id),
    job.completed_at ? observation.variables(id) : [],
  ]);
  return contents && storedSnapshot(contents, variables);
}

/** Null if the version's files are refused or unreadable. They are not kept in memory. */
export async function contentHashOf(
  deployment: Deployment,
  { job }: TemplateVersion,
): Promise<string | null> {
  return (await new Observation(deployment).contents(job.file_id))?.contentHash ?? null;
}

async function findVersion(observation: Observation, template: Template, wanted?: string) {
  if (wanted === undefined) await observation.loadVersions([template.active_version_id]);
  const id =
    wanted === undefined
      ? template.active_version_id
      : await observation.answer((it) => lookUpVersion(wanted, it), NO_SURROUNDINGS, viewOf(template));
  return observation.versions.find((version) => version.id === id);
}

/** By name or id. Without either, it is the active one. */
export async function requireBuilt(
  observation: Observation,
  template: Template,
  wanted?: string,
): Promise<TemplateVersion> {
  const version = await findVersion(observation, template, wanted);
  if (version?.job.status === "succeeded") return version;
  const summary = `version ${version?.name ?? template.active_version_id} cannot be used: its build is ${version?.job.status ?? "gone"}`;
  throw failure("version-not-built", summary);
}

/** Reads `[organization/]template[@version]`. Without a version, it is the active one. */
export async function openVersion(deployment: Deployment, reference: string): Promise<OpenedVersion> {
  const [name = "", wanted] = reference.split(/@(.*)/s);
  const template = await requireTemplate(deployment, name);
  const observation = new Observation(deployment, template.id);
  const version = await findVersion(observation, template, wanted);
  const snapshot = version && (await readVersion(observation, version));
  if (snapshot) return { template, version, snapshot };
  throw failure(
    "version-unreadable",
    `the files of version ${version?.name ?? template.active_version_id} cannot be read`,
    "Either this token's user may not edit the template, or Coder holds an archive that it cannot unpack.",
  );
}
