// Observes Coder and asks the core for a plan.
import { randomBytes } from "node:crypto";
import type { Contents } from "../core/index.js";
import {
  type Desired,
  type Entry,
  type Plan,
  planTemplate,
  type Policy,
  type Remembered,
  summarize,
} from "../core/plan.js";
import { type Deployment, findOrganization } from "./deployment.js";
import { Observation, type Surroundings, type TemplateView } from "./observation.js";
import type { Settings } from "./settings.js";

/** For a caller that declares all of a template, and keeps state. */
export const DEPLOY: Policy = { managesSettings: true, relabels: true, remembers: true, storesValues: true };

/** For a caller that publishes one version, keeps no state, and leaves the rest as it finds it. */
export const PUSH: Policy = { inheritsTags: true, activatesFirst: true };

export interface DesiredVersion extends Omit<Entry, "contents"> {
  /** Absent while the source is unknown. */
  contents?: Contents;
}

export interface DesiredTemplate extends Omit<Desired, "settings" | "versions"> {
  settings: Settings;
  versions?: DesiredVersion[];
  /** A name or id. @default - where the template is or, for a new one, the deployment's default */
  organization?: string;
  /** @default - 30 minutes, or 2 while no provisioner matches */
  buildTimeoutMs?: number;
}

export interface Situation {
  /** Absent if it does not exist. */
  template?: TemplateView;
  remembered?: Remembered;
  /** What a refresh has just fetched, to spare fetching it again. */
  observation?: Observation;
  /** The plan is about to be carried out. */
  applying: boolean;
}

/** A plan, with all that it takes to show it or carry it out. */
export interface Prepared {
  plan: Plan;
  desired: DesiredTemplate;
  template?: TemplateView;
  organizationId: string;
  observation: Observation;
}

/** Writes nothing. Problems with `desired` are in the plan's diagnostics. */
export async function prepare(
  deployment: Deployment,
  desired: DesiredTemplate,
  situation: Situation,
): Promise<Prepared> {
  const { template, applying, remembered = { entries: [], memory: "" } } = situation;
  const observation = situation.observation ?? new Observation(deployment, template?.id);
  const tracked =
    desired.versions && !situation.observation ? remembered.entries.flatMap(({ id }) => id ?? []) : [];
  const [surroundings] = await Promise.all([
    survey(deployment, desired, template),
    observation.loadVersions(tracked),
  ]);

  const versions = desired.versions?.map((entry) => ({
    ...entry,
    contents: entry.contents && summarize(entry.contents),
  }));
  const request = {
    desired: { ...desired, versions },
    remembered,
    applying,
    salt: randomBytes(16).toString("hex"),
  };
  const plan = await observation.answer(
    (observed) => planTemplate({ ...request, observed }),
    surroundings,
    template,
    desired.acl,
  );
  return { plan, desired, template, organizationId: surroundings.organization.id, observation };
}

/** What the deployment allows. The client asks once a run. */
export async function capabilities({
  client,
}: Deployment): Promise<Pick<Surroundings, "release" | "features">> {
  const [{ version }, features] = await Promise.all([client.buildInfo(), client.features()]);
  return { release: version, features: [...features] };
}

async function survey(
  deployment: Deployment,
  desired: DesiredTemplate,
  template?: TemplateView,
): Promise<Surroundings> {
  const [allowed, organization] = await Promise.all([
    capabilities(deployment),
    template && desired.organization === undefined
      ? { id: template.organizationId, name: "" }
      : findOrganization(deployment, desired.organization),
  ]);
  const { name } = desired.settings;
  const isNewName = name !== undefined && name.toLowerCase() !== template?.settings.name?.toLowerCase();
  const nameTaken = isNewName && (await deployment.client.templateByName(organization.id, name)) !== null;
  return { ...allowed, organization, nameTaken };
}
