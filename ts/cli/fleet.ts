// The fleet as the page shows it, with the command that would roll each template out.
import type { Deployment, Template } from "../engine/deployment.js";
import { reportOfFleet, type RolloutAsked } from "../engine/operations/fleet-report.js";
import { referenceTo, type Status } from "../engine/operations/status.js";
import type { FleetReport } from "../report/fleet.js";
import type { LoginOptions } from "./flags/login.js";
import { rolloutStrictness, withOwnRollout } from "./flags/rollout.js";
import { findRepository, foldersNamed } from "./own-file/find.js";
import { readOwnFile } from "./own-file/read.js";
import { shellWord } from "./render/terminal.js";
import { holdsTerraform } from "./repository.js";

/** @param places Where the templates' folders may be, beside the repository that the command is run in. */
export function describeFleet(
  deployment: Deployment,
  status: Status,
  options: LoginOptions & { names?: boolean },
  places: string[] = [],
): Promise<FleetReport> {
  const parents = [...places, findRepository()].filter((it) => it !== undefined);
  // As for `rollout`, the working directory is the last resort. Its own file cannot be every template's.
  const here = status.templates.length === 1 ? ["."] : [];
  const rolloutOf = async (template: Template): Promise<RolloutAsked> => {
    const folder = [...foldersNamed(template.name, parents), ...here].find(holdsTerraform);
    const ownFile = folder === undefined ? undefined : readOwnFile(folder);
    // A bare name would be looked up in the organization of --org, or of the own file.
    const isPlaced = !!(options.org ?? ownFile?.organization);
    const words = [
      isPlaced ? `${template.organization_name}/${template.name}` : await referenceTo(deployment, template),
      ...(folder !== undefined && ownFile ? ["-d", folder] : []),
      ...(options.url ? ["--url", deployment.url] : []),
    ];
    return {
      command: `cdktf-coder rollout ${words.map(shellWord).join(" ")}`,
      options: withOwnRollout({}, ownFile),
      strictness: rolloutStrictness({}, ownFile),
    };
  };
  return reportOfFleet(deployment, status, { names: options.names, rolloutOf });
}
