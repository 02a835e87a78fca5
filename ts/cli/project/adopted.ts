// What a template that exists would be declared as. The plan is asked, so that no rule of it is repeated here.
import { isDeepStrictEqual } from "node:util";
import { type Diagnostic, isError } from "../../core/index.js";
import { checkTemplate } from "../../core/plan.js";
import type { Deployment, Template } from "../../engine/deployment.js";
import { Observation, viewOf } from "../../engine/observation.js";
import { capabilities, DEPLOY, type DesiredTemplate, prepare, PUSH } from "../../engine/plan.js";
import { type Settings, settingsOf } from "../../engine/settings.js";
import { readVersion } from "../../engine/stored.js";
import { isGitData, type OutputFile, readBack } from "../output/tree.js";

export interface Adopted {
  template: Template;
  /** The construct's props. Absent if the template cannot be declared. */
  props?: object;
  /** The version that `props` declares. */
  version?: { id: string; name: string; contentHash: string };
  /** The variables whose values stay in Coder alone. */
  inherited: string[];
  /** By their paths in the project. */
  files: OutputFile[];
  diagnostics: Diagnostic[];
}

export function referenceOf(template: Template): string {
  return `${template.organization_name}/${template.name}`;
}

/** What the settings that a construct leaves out come to. */
export async function defaultSettings(deployment: Deployment, organization: string): Promise<Settings> {
  return (await prepare(deployment, { policy: DEPLOY, settings: {}, organization }, { applying: false })).plan
    .settings;
}

/** Terraform brings every string to Unicode's form NFC. */
function survivesTerraform(text: string): boolean {
  return text === text.normalize();
}

function warning(code: string, template: Template, summary: string, detail: string): Diagnostic {
  return { severity: "warning", code, summary: `${referenceOf(template)} ${summary}`, detail };
}

/** @param folder Where in the project the active version's files go. Without it, versions are not declared. */
export async function readAdopted(
  deployment: Deployment,
  template: Template,
  defaults: Settings,
  folder?: string,
): Promise<Adopted> {
  const { name, ...stored } = settingsOf(template);
  const settings = Object.fromEntries(
    Object.entries(stored).filter(
      ([key, value]) => !isDeepStrictEqual(value, defaults[key as keyof Settings]),
    ),
  );
  const faults = checkTemplate({ name, ...settings })
    .filter(isError)
    .map(({ summary, detail }) => `${summary}. ${detail}`);
  if (faults.length > 0) {
    const detail = [...faults, "Change that in Coder, and adopt it again."].join("\n");
    return {
      template,
      inherited: [],
      files: [],
      diagnostics: [warning("not-adopted", template, "is left out", detail)],
    };
  }

  const observation = new Observation(deployment, template.id);
  const { features } = await capabilities(deployment);
  const access = features.includes("template_rbac") ? await observation.loadAcl() : undefined;
  const acl = access && {
    users: access.users.map(({ username, role }) => ({ name: username, role })),
    groups: access.groups.map(({ id, name, role }) =>
      survivesTerraform(name) ? { name, role } : { id, role },
    ),
  };
  const props = {
    name,
    organization: template.organization_name,
    deletionPolicy: "abandon",
    ...settings,
    acl,
  };
  const adopted: Adopted = { template, props, inherited: [], files: [], diagnostics: [] };
  return folder === undefined ? adopted : withVersion(deployment, adopted, observation, folder);
}

/** Declares the active version too, if deploying that would write nothing. */
async function withVersion(
  deployment: Deployment,
  adopted: Adopted,
  observation: Observation,
  folder: string,
): Promise<Adopted> {
  const { template } = adopted;
  await observation.loadVersions([template.active_version_id]);
  const [live] = observation.versions;
  const snapshot = live && (await readVersion(observation, live));
  const files = (snapshot?.contents.files ?? [])
    .filter((file) => !isGitData(file))
    .map((file) => ({ ...file, path: `${folder}/${file.path}` }));
  const settingsOnly = (reasons: string[]): Adopted => {
    const detail = ["Its active version cannot be declared without a write to Coder:", ...reasons].join("\n");
    return {
      ...adopted,
      files,
      diagnostics: [warning("settings-only", template, "is adopted without versions", detail)],
    };
  };
  const { contents, options } = snapshot ? readBack(snapshot.contents) : { options: {} };
  if (!live || !snapshot || !contents) return settingsOnly(["Its files cannot be read as a template."]);

  const inherited = snapshot.stored
    .filter(({ sensitive, value }) => sensitive || !survivesTerraform(value))
    .map(({ name }) => name);
  const tfVars = Object.fromEntries(
    Object.entries(snapshot.given).filter(([name]) => !inherited.includes(name)),
  );
  const planWith = async (desired: Omit<DesiredTemplate, "settings">) => {
    const situation = { template: viewOf(template), observation, applying: false };
    return (await prepare(deployment, { settings: settingsOf(template), ...desired }, situation)).plan;
  };
  // A push keeps the tags that the active version was requested with, so its build names them.
  const entry = { contents, tfVars, active: true };
  const [build] = (await planWith({ versions: [entry], policy: { ...PUSH, rebuilds: true } })).steps;
  const provisionerTags = build?.action.kind === "build" ? Object.fromEntries(build.action.tags) : {};

  const plan = await planWith({ versions: [{ ...entry, provisionerTags }], policy: DEPLOY });
  const errors = [...contents.diagnostics, ...plan.diagnostics].filter(isError).map(({ summary }) => summary);
  const reasons = [...errors, ...plan.steps.slice(0, 1).map(({ reason }) => reason)];
  if (!Object.entries(provisionerTags).flat().every(survivesTerraform))
    reasons.push("Terraform would respell a tag.");
  if (reasons.length > 0) return settingsOnly(reasons);

  const unlessEmpty = (map: object) => (Object.keys(map).length > 0 ? map : undefined);
  const declared = {
    directory: `./${folder}`,
    active: true,
    include: options.include,
    tfVars: unlessEmpty(tfVars),
    provisionerTags: unlessEmpty(provisionerTags),
  };
  return {
    ...adopted,
    props: { ...adopted.props, maxArchiveBytes: options.maxArchiveBytes, versions: [declared] },
    version: { id: live.id, name: live.name, contentHash: contents.contentHash },
    inherited,
    files,
  };
}
