// Observes Coder and asks the core for a plan.
import { randomBytes } from "node:crypto";
import { CoderError } from "../client/index.js";
import type { Contents } from "../core/index.js";
import {
  type Desired,
  type Entry,
  type Overlap,
  type Plan,
  planTemplate,
  type Policy,
  type Remembered,
  summarize,
} from "../core/plan.js";
import { withoutSecrets } from "../core/secrets.js";
import type { Strictness } from "../core/strictness.js";
import { type Deployment, findOrganization } from "./deployment.js";
import { Gate } from "./gate/index.js";
import { secretsOfEntries } from "./masking.js";
import { Observation, type Surroundings, type TemplateView } from "./observation.js";
import type { Settings } from "./settings.js";
import type { TestOptions } from "./testing/options.js";

/** For a caller that declares all of a template, and keeps state. */
export const DEPLOY: Policy = { managesSettings: true, relabels: true, remembers: true, storesValues: true };

/** For a caller that publishes one version, keeps no state, and leaves the rest as it finds it. */
export const PUSH: Policy = { inheritsTags: true, activatesFirst: true };

export interface DesiredVersion extends Omit<Entry, "contents" | "isTested"> {
  /** Absent while the source is unknown. */
  contents?: Contents;
  /**
   * Of an unknown entry: the variables and the files that are not known yet, for which `contents` has
   * placeholders. With neither, too little is known to judge it.
   */
  unknownValues?: string[];
  unknownFiles?: string[];
  /** Set if it must pass a test before it goes live. */
  test?: TestOptions;
}

export interface DesiredTemplate extends Omit<Desired, "settings" | "versions"> {
  settings: Settings;
  versions?: DesiredVersion[];
  /** A name or id. @default - where the template is or, for a new one, the deployment's default */
  organization?: string;
  /** @default - 30 minutes, or 2 while no provisioner matches */
  buildTimeoutMs?: number;
  /** The most specific level first. */
  strictness?: Strictness[];
  /** The run has other templates, so a message gives an acceptance for this one alone. */
  isOneOfSeveral?: boolean;
}

export interface Situation {
  /** Absent if it does not exist. */
  template?: TemplateView;
  remembered?: Remembered;
  /** What a refresh has just fetched, to spare fetching it again. */
  observation?: Observation;
  /** The plan is about to be carried out. */
  applying: boolean;
  /** It will be even if it has no changes. */
  willApply?: boolean;
  overlap?: Overlap;
}

/** A plan, with all that it takes to show it or carry it out. */
export interface Prepared {
  plan: Plan;
  desired: DesiredTemplate;
  template?: TemplateView;
  remembered: Remembered;
  organization: { id: string; name: string };
  observation: Observation;
  gate: Gate;
}

/** Writes nothing. Problems with `desired` are in the plan's diagnostics. */
export async function prepare(
  deployment: Deployment,
  desired: DesiredTemplate,
  situation: Situation,
): Promise<Prepared> {
  const { template, applying, willApply, overlap, remembered = { entries: [], memory: "" } } = situation;
  const observation = situation.observation ?? new Observation(deployment, template?.id);
  const tracked =
    desired.versions && !situation.observation ? remembered.entries.flatMap(({ id }) => id ?? []) : [];
  const [surroundings] = await Promise.all([
    readSurroundings(deployment, desired, template),
    observation.loadVersions(tracked),
  ]);

  const versions = desired.versions?.map((entry) => ({
    ...entry,
    contents: entry.contents && summarize(entry.contents),
    isTested: !!entry.test,
    accept: entry.accept ?? [],
    unknownValues: entry.unknownValues ?? [],
  }));
  const request = {
    desired: { ...desired, versions, accept: desired.accept ?? [] },
    remembered,
    applying,
    willApply: willApply ?? false,
    overlap,
    salt: randomBytes(16).toString("hex"),
  };
  const planIn = (surroundings: Surroundings) =>
    observation.answer(
      (observed) => planTemplate({ ...request, observed }),
      surroundings,
      template,
      desired.acl,
    );
  let plan = await planIn(surroundings);
  if (applying && plan.diagnostics.some(({ code }) => code === "licence-required")) {
    // Another resource of this apply may have added the licence since it was read.
    deployment.client.forgetFeatures();
    plan = await planIn({ ...surroundings, ...(await capabilities(deployment)) });
  }
  if (plan.steps.length > 0) plan = withSafeReasons(plan, secretsOfEntries(desired.versions));
  const gate = new Gate(deployment, observation);
  return { plan, desired, template, remembered, organization: surroundings.organization, observation, gate };
}

/** A reason names files, and Terraform shows and stores it. */
function withSafeReasons(plan: Plan, secrets: string[]): Plan {
  const safe = <T extends { reason?: string | null }>(it: T): T => ({
    ...it,
    reason: withoutSecrets(it.reason, secrets),
  });
  return { ...plan, steps: plan.steps.map(safe), versions: plan.versions.map(safe) };
}

/** What the deployment allows. The client asks once a run. */
export async function capabilities({
  client,
}: Deployment): Promise<Pick<Surroundings, "release" | "features">> {
  const [{ version }, features] = await Promise.all([client.buildInfo(), client.features()]);
  return { release: version, features: [...features] };
}

async function readSurroundings(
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
  if (!isNewName) return { ...allowed, organization, nameTaken: false };
  const isUnplaced = !template && desired.organization === undefined && deployment.organization === "default";
  const [taken, namesakes] = await Promise.all([
    deployment.client.templateByName(organization.id, name),
    isUnplaced ? organizationsWith(deployment, name) : [],
  ]);
  return { ...allowed, organization, nameTaken: taken !== null, namesakes };
}

/** It only serves a warning, so a failure fails nothing. */
async function organizationsWith({ client }: Deployment, templateName: string): Promise<string[]> {
  try {
    return (await client.templatesNamed(templateName)).map((template) => template.organization_name);
  } catch (error) {
    if (error instanceof CoderError) return [];
    throw error;
  }
}
