// The status of the fleet with each workspace, and with what a rollout would do. It writes nothing.
import pLimit from "p-limit";
import type { Diagnostic } from "../../core/index.js";
import { type FleetReport, type FleetRollout, type FleetWorkspace, STANDINGS } from "../../report/fleet.js";
import type { Deployment, Template } from "../deployment.js";
import { groupBy } from "../gate/maps.js";
import { buildFault } from "../rollout/faults.js";
import { logAddress } from "../rollout/move.js";
import { errorsOf } from "./diagnostics.js";
import { planRollout, type RolloutOptions, type RolloutReport, type RolloutSettings } from "./rollout.js";
import type { FleetReading, Status } from "./status.js";

const PARALLEL_TEMPLATES = 6;

/** A rollout as a front end would ask for it. */
export interface RolloutAsked extends Pick<RolloutSettings, "strictness"> {
  command: string;
  options: RolloutOptions;
}

export interface FleetOptions {
  /** Name the workspaces and their owners. */
  names?: boolean;
  /** It may throw, as a plan may. */
  rolloutOf: (template: Template) => RolloutAsked | Promise<RolloutAsked>;
}

export async function reportOfFleet(
  deployment: Deployment,
  { readings, gaps }: Status,
  { names, rolloutOf }: FleetOptions,
): Promise<FleetReport> {
  const hasOneHome = new Set(readings.map(({ status }) => status.organization)).size === 1;
  const templates = await pLimit(PARALLEL_TEMPLATES).map(readings, async (reading) => {
    const { status, template } = reading;
    return {
      ...status,
      title: hasOneHome ? status.name : `${status.organization}/${status.name}`,
      members: membersOf(deployment, reading, names),
      rollout: status.outdated > 0 ? await dryRun(deployment, template, rolloutOf) : undefined,
    };
  });
  return { url: deployment.url, templates, gaps };
}

/** A build's error may repeat a value or a secret, so only its log's address is given. */
function membersOf(deployment: Deployment, { members }: FleetReading, names = false): FleetWorkspace[] {
  const shown = members.map(({ workspace, standings, reasons }) => {
    const { owner_name: owner, name, latest_build: build } = workspace;
    const fault = standings.includes("failed") ? buildFault(build) : undefined;
    return {
      ...(names && { name: `${owner}/${name}`, log: fault && logAddress(deployment, workspace, build) }),
      version: build.template_version_name,
      standings,
      reasons: fault ? [fault, ...reasons] : reasons,
    };
  });
  const rank = ({ standings }: FleetWorkspace) => STANDINGS.indexOf(standings[0]!);
  return shown.sort((a, b) => rank(a) - rank(b) || (a.name ?? a.version).localeCompare(b.name ?? b.version));
}

async function dryRun(
  deployment: Deployment,
  template: Template,
  rolloutOf: FleetOptions["rolloutOf"],
): Promise<FleetRollout> {
  let command = "";
  try {
    const asked = await rolloutOf(template);
    command = asked.command;
    const settings = { dryRun: true, strictness: asked.strictness };
    const { preview } = await planRollout(
      { ...deployment, progress: undefined },
      template,
      asked.options,
      settings,
    );
    const { waves, parallel, diagnostics } = preview;
    return { command, waves, parallel, left: leftBy(preview), diagnostics };
  } catch (error) {
    if (deployment.signal.aborted) throw error;
    const diagnostics: Diagnostic[] = [...errorsOf(error)];
    return { command, waves: [], left: [], diagnostics };
  }
}

function leftBy({ workspaces }: RolloutReport): FleetRollout["left"] {
  const left = workspaces
    .filter(({ result }) => result !== "updated" && result !== "current")
    .flatMap(({ result, reasons }) => [...new Set(reasons)].map((reason) => ({ result, reason })));
  const groups = [...groupBy(left, (it) => JSON.stringify(it)).values()];
  return groups.map((same) => ({ ...same[0]!, count: same.length })).sort((a, b) => b.count - a.count);
}
