import type { Command } from "commander";
import pLimit from "p-limit";
import { withoutMark } from "../../core/plan.js";
import { requireTemplate, type TemplateVersion } from "../../engine/deployment.js";
import { contentHashOf } from "../../engine/stored.js";
import { listVersions } from "../../engine/templates.js";
import { listWorkspaces } from "../../engine/workspaces.js";
import { templateJson } from "../flags/changes.js";
import { TEMPLATE_HELP, wholeNumber } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { print, printDiagnostics, printJson, table } from "../render/terminal.js";
import { passed } from "../flags/warnings.js";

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
    const [all, { workspaces, gaps }] = await Promise.all([
      listVersions(deployment, template),
      listWorkspaces(deployment, templateJson(template)),
    ]);
    const diagnostics = passed(gaps, options);
    printDiagnostics(diagnostics);
    const versions = all
      .filter(({ archived }) => options.includeArchived || !archived)
      .reverse()
      .slice(0, options.limit);
    const describe = ({ id, name, message, job, archived, created_at, created_by }: TemplateVersion) => {
      const active = id === template.active_version_id;
      return {
        id,
        name,
        message: withoutMark(message),
        status: job.status,
        active,
        archived,
        workspaces: workspaces?.filter((it) => it.latest_build.template_version_id === id).length ?? null,
        createdAt: created_at,
        createdBy: created_by.username,
      };
    };

    if (options.json) {
      const described = await pLimit(PARALLEL_DOWNLOADS).map(versions, async (version) => ({
        ...describe(version),
        contentHash: await contentHashOf(deployment, version),
      }));
      return printJson({ template: templateJson(template), versions: described, diagnostics });
    }
    const rows = versions
      .map(describe)
      .map(({ name, status, active, archived, workspaces, createdAt, createdBy, message }) => [
        name,
        active ? "active" : archived ? `${status}, archived` : status,
        String(workspaces ?? "?"),
        new Date(createdAt).toISOString().slice(0, 16).replace("T", " "),
        createdBy,
        TITLE.exec(message)?.[0] ?? "",
      ]);
    print(table([["NAME", "STATUS", "WORKSPACES", "CREATED (UTC)", "BY", "MESSAGE"], ...rows]));
  });
}
