import type { Command } from "commander";
import pLimit from "p-limit";
import { requireTemplate } from "../../engine/deployment.js";
import { contentHashOf } from "../../engine/stored.js";
import { Observation, viewOf } from "../../engine/observation.js";
import { type ListedVersion, listVersions } from "../../engine/operations/versions.js";
import { templateJson } from "../flags/changes.js";
import { TEMPLATE_HELP, wholeNumber } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { print, printDiagnostics, printJson, table } from "../render/terminal.js";
import { passed } from "../../core/strictness.js";

interface VersionsOptions extends LoginOptions {
  includeArchived?: boolean;
  limit?: number;
  json?: boolean;
}

const PARALLEL_DOWNLOADS = 8;
/** As much of a message as Coder's dashboard shows. */
const TITLE = /^[^\r\n]{0,72}/u;

export function registerVersions(program: Command): void {
  const command = program
    .command("versions")
    .description("list a template's versions, newest first, with how many workspaces run each")
    .argument("<template>", TEMPLATE_HELP)
    .option("--include-archived", "list archived versions too")
    .option("--limit <count>", "list only so many", wholeNumber(1, 1_000_000))
    .option("--json", "print the result as JSON, with each version's content hash")
    .action(list);
  withExamples(withLoginOptions(command), ["versions docker", "versions research/jupyter --limit 5 --json"]);
}

function list(reference: string, options: VersionsOptions): Promise<void> {
  return withDeployment(options, async (deployment) => {
    const template = await requireTemplate(deployment, reference);
    const observation = new Observation(deployment, template.id);
    const [all, { workspaces, gaps }] = await Promise.all([
      listVersions(observation, template),
      observation.loadWorkspaces(viewOf(template)),
    ]);
    const diagnostics = passed(gaps, options);
    printDiagnostics(diagnostics);
    const versions = all
      .filter(({ version }) => options.includeArchived || !version.archived)
      .reverse()
      .slice(0, options.limit);
    const describe = ({ version, state, message }: ListedVersion) => {
      const { id, name, job, archived, created_at, created_by } = version;
      return {
        id,
        name,
        message,
        state,
        status: job.status,
        active: state === "active",
        archived,
        workspaces: workspaces?.filter((it) => it.latest_build.template_version_id === id).length ?? null,
        createdAt: created_at,
        createdBy: created_by.username,
      };
    };

    if (options.json) {
      const described = await pLimit(PARALLEL_DOWNLOADS).map(versions, async (listed) => ({
        ...describe(listed),
        contentHash: await contentHashOf(deployment, listed.version),
      }));
      return printJson({ template: templateJson(template), versions: described, diagnostics });
    }
    const rows = versions
      .map(describe)
      .map(({ name, state, status, archived, workspaces, createdAt, createdBy, message }) => [
        name,
        [status === "succeeded" ? state : status, ...(archived ? ["archived"] : [])].join(", "),
        String(workspaces ?? "?"),
        new Date(createdAt).toISOString().slice(0, 16).replace("T", " "),
        createdBy,
        TITLE.exec(message)?.[0] ?? "",
      ]);
    print(table([["NAME", "STATE", "WORKSPACES", "CREATED (UTC)", "BY", "MESSAGE"], ...rows]));
  });
}
