import type { Command } from "commander";
import pLimit from "p-limit";
import { DiagnosticError, failure } from "../../core/index.js";
import { type Deployment, requireTemplate, type Template } from "../../engine/deployment.js";
import { listTemplates } from "../../engine/templates.js";
import { projectFiles } from "../adopt/project.js";
import { type Adopted, defaultSettings, referenceOf, survey } from "../adopt/survey.js";
import { templateJson } from "../changes.js";
import { JSON_HELP, UsageError } from "../flags.js";
import { withExamples } from "../help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../login.js";
import { counted, print, printDiagnostics, printJson, visible } from "../terminal.js";
import { writeTree } from "../tree.js";
import { passed } from "../warnings.js";

interface AdoptOptions extends LoginOptions {
  out: string;
  withVersions?: boolean;
  cdktn?: boolean;
  force?: boolean;
  json?: boolean;
}

const PARALLEL_TEMPLATES = 8;

export function registerAdopt(program: Command): void {
  const command = program
    .command("adopt")
    .description("write a CDK project that takes over existing templates without changing them")
    .argument("[templates...]", "names, or organization/name (default: all, or all of --org)")
    .option("-o, --out <directory>", "where to write the project", "coder-templates")
    .option("--with-versions", "manage the active versions too, from their files on disk")
    .option("--cdktn", "write it for CDK Terrain instead of CDKTF")
    .option("--force", "overwrite files that are there")
    .option("--json", JSON_HELP)
    .action(adopt);
  withExamples(withLoginOptions(command), [
    "adopt --out infra",
    "adopt docker research/jupyter --with-versions",
  ]);
}

async function choose(deployment: Deployment, names: string[], { org }: AdoptOptions): Promise<Template[]> {
  if (names.length > 0) {
    const found = await pLimit(PARALLEL_TEMPLATES).map(names, (name) => requireTemplate(deployment, name));
    return [...new Map(found.map((template) => [template.id, template])).values()];
  }
  return listTemplates(deployment, !!org || deployment.organization !== "default");
}

async function surveyAll(deployment: Deployment, names: string[], options: AdoptOptions): Promise<Adopted[]> {
  const templates = await choose(deployment, names, options);
  if (!templates[0]) return [];
  const defaults = await defaultSettings(deployment, templates[0].organization_id);
  const hasOneOrganization = new Set(templates.map((template) => template.organization_id)).size === 1;
  return pLimit(PARALLEL_TEMPLATES).map(templates, (template) => {
    const folder = `templates/${hasOneOrganization ? template.name : referenceOf(template)}`;
    return survey(deployment, template, defaults, options.withVersions ? folder : undefined);
  });
}

async function adopt(names: string[], options: AdoptOptions): Promise<void> {
  const { out, force, json } = options;
  if (out === "") throw new UsageError("--out is empty; write . for the current directory");
  const { url, surveyed } = await withDeployment(options, async (deployment) => ({
    url: deployment.url,
    surveyed: await surveyAll(deployment, names, options),
  }));
  const adopted = surveyed.filter(({ props }) => props);
  const diagnostics = passed(
    surveyed.flatMap((each) => each.diagnostics),
    options,
  );
  if (adopted.length === 0) {
    const detail = "Check the organization, and that this token's user may see its templates.";
    throw new DiagnosticError([
      ...diagnostics,
      ...failure("no-templates", "there is no template to adopt", detail).diagnostics,
    ]);
  }

  const library = options.cdktn ? "cdktn" : "cdktf";
  writeTree(out, projectFiles(adopted, url, library), force);
  printDiagnostics(diagnostics);
  if (json) {
    const templates = adopted.map(({ template, version = null }) => ({ ...templateJson(template), version }));
    return printJson({ out, templates, diagnostics });
  }
  const versions = counted(adopted.filter(({ version }) => version).length, "active version");
  const managed = options.withVersions ? `settings, and ${versions}` : "settings only";
  print([
    visible(`Wrote a project for ${counted(adopted.length, "template")} (${managed}) to ${out}`),
    `To import them, run this there: npm install && npx ${library} deploy`,
  ]);
}
