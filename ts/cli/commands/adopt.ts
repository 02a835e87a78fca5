import type { Command } from "commander";
import pLimit from "p-limit";
import { DiagnosticError, failure } from "../../core/index.js";
import { type Deployment, requireTemplate, type Template } from "../../engine/deployment.js";
import { listTemplates } from "../../engine/templates.js";
import { findProject } from "../project/existing.js";
import { quoted } from "../project/literal.js";
import {
  addition,
  type Declaration,
  deployCommand,
  type KindOptions,
  kindOf,
  projectFiles,
  withKindOptions,
} from "../project/scaffold.js";
import { type Adopted, defaultSettings, referenceOf, readAdopted } from "../project/adopted.js";
import { templateJson } from "../flags/changes.js";
import { JSON_HELP, UsageError } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "../flags/login.js";
import { counted, print, printDiagnostics, printJson, printNote, visible } from "../render/terminal.js";
import { writeTree } from "../output/tree.js";
import { passed } from "../../core/strictness.js";

interface AdoptOptions extends LoginOptions, KindOptions {
  out: string;
  withVersions?: boolean;
  force?: boolean;
  json?: boolean;
}

const PARALLEL_TEMPLATES = 8;

export function registerAdopt(program: Command): void {
  const command = program
    .command("adopt")
    .description(
      "write a project that takes over existing templates without changing them, or add them to one",
    )
    .argument("[templates...]", "names, or organization/name (default: all, or all of --org)")
    .option("-o, --out <directory>", "where to write the project", "coder-templates")
    .option("--with-versions", "manage the active versions too, from their files on disk")

    .option("--force", "write a whole project, over the files that are there")
    .option("--json", JSON_HELP)
    .action(adopt);
  withExamples(withLoginOptions(withKindOptions(command)), [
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
    return readAdopted(deployment, template, defaults, options.withVersions ? folder : undefined);
  });
}

function headingOf(adopted: Adopted[]): string[] {
  const settingsOnly =
    "A template without `versions` has only its settings and access managed here, so a pipeline may publish to it.";
  return [
    ...(adopted.some(({ version }) => !version) ? [settingsOnly] : []),
    "The first deploy imports each template. Removing one here leaves it in Coder, until you drop its deletion policy.",
  ];
}

function declarationOf({ template, props = {}, inherited }: Adopted): Declaration {
  // Coder's names hold no underscore, so no two templates share an id. Terraform's cannot start with a digit.
  const id = `${template.organization_name}_${template.name}`.replace(/^\d/, "_$&");
  const note = `Coder keeps the values of ${inherited.map(quoted).join(", ")}, and carries them over to new versions.`;
  return { id, props, importFrom: referenceOf(template), note: inherited.length > 0 ? note : undefined };
}

async function adopt(names: string[], options: AdoptOptions): Promise<void> {
  const { out, force, json } = options;
  if (out === "") throw new UsageError("--out is empty; write . for the current directory");
  const { url, surveyed } = await withDeployment(options, async (deployment) => ({
    url: deployment.url,
    surveyed: await surveyAll(deployment, names, options),
  }));
  const existing = force ? undefined : findProject(out);
  const isDeclared = ({ template }: Adopted) => existing?.declares(template.organization_name, template.name);
  for (const { template } of surveyed.filter(isDeclared))
    printNote(`Left out ${referenceOf(template)}: the project names it already.`);
  const adopted = surveyed.filter((it) => it.props && !isDeclared(it));
  const diagnostics = passed(
    surveyed.flatMap((each) => each.diagnostics),
    options,
  );
  if (adopted.length === 0) {
    const detail = surveyed.some(isDeclared)
      ? "The project has them all. To write it anew, pass --force."
      : "Check the organization, and that this token's user may see its templates.";
    throw new DiagnosticError([
      ...diagnostics,
      ...failure("no-templates", "there is no template to adopt", detail).diagnostics,
    ]);
  }

  const [kind, declarations] = [existing?.kind ?? kindOf(options), adopted.map(declarationOf)];
  if ((options.hcl || options.cdktn) && kind !== kindOf(options))
    throw new UsageError(`${JSON.stringify(out)} holds a project of another kind, ${kind}`);
  const added = existing && {
    path: `${existing.freeName}.${kind === "hcl" ? "tf" : "ts"}`,
    bytes: addition(declarations, kind),
  };
  const files = added ? [added] : projectFiles({ kind, declarations, heading: headingOf(adopted), url });
  writeTree(out, [...files, ...adopted.flatMap((each) => each.files)], !!force);

  printDiagnostics(diagnostics);
  if (json) {
    const templates = adopted.map(({ template, version = null }) => ({ ...templateJson(template), version }));
    return printJson({ out, added: added?.path ?? null, templates, diagnostics });
  }
  const versions = counted(adopted.filter(({ version }) => version).length, "active version");
  const managed = options.withVersions ? `settings, and ${versions}` : "settings only";
  const what = `${counted(adopted.length, "template")} (${managed})`;
  if (!added)
    return print([
      visible(`Wrote a project for ${what} to ${out}`),
      `To import them, run this there: ${deployCommand(kind)}`,
    ]);
  const next =
    kind === "hcl"
      ? "The next apply imports them."
      : `To import them, call adopt(stack) from "./${existing.freeName}" in your app, and deploy.`;
  print([visible(`Added ${what} to ${out}, in ${added.path}`), next]);
}
