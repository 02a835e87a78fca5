// How a deployment's workspaces stand with their templates' active versions.
import pLimit from "p-limit";
import { CoderError, type RichParameter, type Workspace } from "../../client/index.js";
import type { Outcome } from "../../core/impact.js";
import type { Diagnostic } from "../../core/index.js";
import { wordsFor } from "../../core/words.js";
import { type Standing, STANDINGS, type TemplateStatus } from "../../report/fleet.js";
import { type Deployment, findOrganization, type Template } from "../deployment.js";
import { Fleet, hasSucceeded } from "../gate/fleet.js";
import { isSomeones, measureImpact } from "../gate/impact.js";
import { groupBy } from "../gate/maps.js";
import { Observation, viewOf } from "../observation.js";
import { gapsOf, listWorkspaces } from "../workspaces/listing.js";
import { isOver } from "../workspaces/waiting.js";
import { listVersions } from "./versions.js";

const PARALLEL_TEMPLATES = 6;

/** The outcomes with which a workspace cannot update, with the code and the words of each. */
const OBSTACLES: [Outcome, string, string][] = [
  ["stuck", "workspace-stuck", "cannot be updated"],
  ["loses-data", "workspace-loses-data", "would lose data on update"],
  ["may-lose-data", "workspace-may-lose-data", "may lose data on update"],
  ["asks", "workspace-asks", "cannot be updated without an answer"],
];

export interface Status {
  templates: TemplateStatus[];
  /** In the same order. */
  readings: FleetReading[];
  /** Warnings, to which no strictness has been applied. */
  diagnostics: Diagnostic[];
  /** Those of them that say why workspaces are missing. */
  gaps: Diagnostic[];
}

export interface FleetReading {
  template: Template;
  status: TemplateStatus;
  members: Member[];
  gaps: Diagnostic[];
}

interface Member {
  workspace: Workspace;
  /** Each count that it is among, worst first. */
  standings: Standing[];
  /** Of an update, if it is outdated. */
  outcome?: Outcome;
  reasons: string[];
}

const hasFailed = ({ latest_build: build }: Workspace) => isOver(build) && !hasSucceeded(build);
const isOn = (id: string) => (it: Workspace) => it.latest_build.template_version_id === id;
const counted = (count: number) => `${count} workspace${count === 1 ? "" : "s"}`;

/** Those of one organization, or else of all that the user can see. */
export async function everyTemplate(deployment: Deployment, organization?: string): Promise<Template[]> {
  return deployment.client.templates(organization && (await findOrganization(deployment, organization)).id);
}

export async function readStatus(deployment: Deployment, templates: readonly Template[]): Promise<Status> {
  let done = 0;
  const all = await pLimit(PARALLEL_TEMPLATES).map(templates, async (template) => {
    const reading = await readFleet({ ...deployment, progress: undefined }, template);
    deployment.progress?.("Reading templates", ++done, templates.length);
    return reading;
  });
  const warn = (code: string, fate: string, advice: string, countOf: (it: FleetReading) => number) => {
    const hit = all.filter((it) => countOf(it) > 0);
    if (hit.length === 0) return [];
    const summary = `${counted(hit.reduce((sum, it) => sum + countOf(it), 0))} ${fate}`;
    const detail = `${hit.map((it) => `${it.status.name}: ${countOf(it)}`).join(", ")}\n${advice}`;
    return [{ severity: "warning" as const, code, summary, detail }];
  };
  const howToMove = wordsFor("howToRollOut", all.length === 1 ? all[0]!.status.name : "--all");
  const howToAsk = "`cdktf-coder rollout --dry-run` says why, for a template.";
  const gaps = [...new Map(all.flatMap((it) => it.gaps).map((gap) => [gap.summary, gap])).values()];
  const diagnostics = [
    ...warn("workspaces-failed", "failed in the last build", "", (it) => it.status.failed),
    ...OBSTACLES.flatMap(([outcome, code, fate]) =>
      warn(code, fate, howToAsk, (it) => it.members.filter((member) => member.outcome === outcome).length),
    ),
    ...warn("workspaces-outdated", "behind the active version", howToMove, (it) => it.status.outdated),
  ].map((it) => ({ ...it, detail: it.detail.trim() }));
  return {
    templates: all.map(({ status }) => status),
    readings: all,
    diagnostics: [...diagnostics, ...gaps],
    gaps,
  };
}

async function readFleet(deployment: Deployment, template: Template): Promise<FleetReading> {
  const observation = new Observation(deployment, template.id);
  const fleet = new Fleet(deployment, observation);
  const { id, name, organization_id: organizationId, active_version_id: activeId } = template;
  const [versions, listed, seesAll] = await Promise.all([
    listVersions(observation, template),
    deployment.client.workspaces.ofTemplate({ id, name, organizationId }),
    deployment.client.workspaces.seesAll(organizationId),
  ]);
  const workspaces = listed.workspaces.filter(isSomeones);
  const outdated = workspaces.filter((it) => !isOn(activeId)(it));
  const question = { template: viewOf(template), target: { versionId: activeId }, stakes: "report" as const };
  const [impact, options] = await Promise.all([
    outdated.length > 0 ? measureImpact(fleet, { workspaces: outdated, gaps: [] }, question) : undefined,
    optionsInUse(deployment, fleet, workspaces),
  ]);
  const updates = new Map(impact?.workspaces?.map((it) => [it.id, it]));
  const members = workspaces.map((workspace): Member => {
    const { outcome, reasons = [] } = updates.get(workspace.id) ?? {};
    const isAmong = {
      failed: hasFailed(workspace),
      cannotUpdate: OBSTACLES.some(([obstacle]) => obstacle === outcome),
      outdated: !isOn(activeId)(workspace),
      current: isOn(activeId)(workspace) && !hasFailed(workspace),
    };
    return { workspace, standings: STANDINGS.filter((it) => isAmong[it]), outcome, reasons };
  });
  const count = (standing: Standing) => members.filter((it) => it.standings.includes(standing)).length;
  const status = {
    name,
    organization: template.organization_name,
    workspaces: workspaces.length,
    current: count("current"),
    outdated: count("outdated"),
    failed: count("failed"),
    cannotUpdate: count("cannotUpdate"),
    versions: versions
      .filter(({ version }) => !version.archived)
      .reverse()
      .map(({ version, state }) => {
        const own = workspaces.filter(isOn(version.id));
        return { name: version.name, state, workspaces: own.length, failed: own.filter(hasFailed).length };
      }),
    options,
  };
  return { template, status, members, gaps: [...gapsOf(seesAll, listed.missing), ...(impact?.gaps ?? [])] };
}

/** A value that is not among its version's options may be anything that someone typed, and is left out. */
async function optionsInUse(deployment: Deployment, fleet: Fleet, workspaces: Workspace[]) {
  const byVersion = groupBy(workspaces, (it) => it.latest_build.template_version_id);
  const found = [...byVersion].map(async ([versionId, members]) => {
    const parameters = await deployment.client.workspaces.parameters(versionId);
    const withOptions = parameters.filter(({ options }) => options?.length);
    if (withOptions.length === 0) return [];
    const all = await Promise.all(members.map((it) => fleet.valuesOf(it.latest_build)));
    return all.flatMap((values) =>
      withOptions.flatMap((it) => chosen(it, values?.[it.name]).map((value) => ({ name: it.name, value }))),
    );
  });
  const byName = groupBy((await Promise.all(found)).flat(), ({ name }) => name);
  const tally = (choices: { value: string }[]) => {
    const counts = [...groupBy(choices, ({ value }) => value)].map(
      ([it, same]) => [it, same.length] as const,
    );
    return Object.fromEntries(counts.sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0])));
  };
  return Object.fromEntries([...byName.keys()].sort().map((name) => [name, tally(byName.get(name)!)]));
}

function chosen({ form_type: formType, options }: RichParameter, value: string | undefined): string[] {
  const items = formType === "multi-select" ? itemsOf(value) : [value];
  return (options ?? []).map((option) => option.value).filter((option) => items.includes(option));
}

function itemsOf(list = ""): unknown[] {
  try {
    return [JSON.parse(list) as unknown].flat();
  } catch {
    // The classic flow stores a value before the build refuses it.
    return [];
  }
}

/** What a command of this run's user calls it. */
export async function referenceTo(deployment: Deployment, template: Template): Promise<string> {
  const home = await findOrganization(deployment).catch(() => undefined);
  return home?.id === template.organization_id
    ? template.name
    : `${template.organization_name}/${template.name}`;
}

/** One line on the workspaces that an activation has left behind, if there are any and they can be read. */
export async function leftBehind(
  deployment: Deployment,
  { id }: { id: string },
): Promise<string | undefined> {
  const template = await deployment.client.template(id).catch((error: unknown) => {
    if (!(error instanceof CoderError)) throw error;
  });
  if (!template) return undefined;
  const { name, organization_id: organizationId } = template;
  const { workspaces = [] } = await listWorkspaces(deployment, { id, name, organizationId });
  const behind = workspaces.filter((it) => isSomeones(it) && !isOn(template.active_version_id)(it));
  if (behind.length === 0) return undefined;
  const failed = behind.filter(hasFailed).length;
  const howToMove = wordsFor("howToRollOut", await referenceTo(deployment, template));
  const failing = failed > 0 ? `, ${failed} of them failed` : "";
  return `${counted(behind.length)} ${behind.length === 1 ? "is" : "are"} left on other versions${failing}. ${howToMove}`;
}
