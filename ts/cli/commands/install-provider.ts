import { join, resolve } from "node:path";
import type { Command } from "commander";
import { type Diagnostic, DiagnosticError } from "../../core/index.js";
import { conflictingConfigurations, defaultMirror, mirrorFiles } from "../../installation/mirror.js";
import { MIRROR_VERSION, PROVIDER_SOURCE } from "../../installation/packages.js";
import { replaceFiles } from "../output/files.js";
import { JSON_HELP, UsageError } from "../flags/values.js";
import { hclString, REQUIRED_PROVIDERS } from "../project/hcl.js";
import { withExamples } from "../flags/help.js";
import type { LoginOptions } from "../flags/login.js";
import { print, printDiagnostics, printJson, visibleLines } from "../render/terminal.js";
import { passed } from "../../core/strictness.js";

export function registerInstallProvider(program: Command): void {
  const command = program
    .command("install-provider")
    .description("put the provider where plain Terraform and OpenTofu find it")
    .option(
      "--dir <directory>",
      "the mirror to put it in (default: ~/.terraform.d/plugins, or its Windows counterpart)",
    )
    .option("--json", JSON_HELP)
    .action(install);
  withExamples(command, ["install-provider", "install-provider --dir terraform.d/plugins"]);
}

function configuration(directory: string): string {
  return `provider_installation {
  filesystem_mirror {
    path    = ${hclString(directory)}
    include = ["${PROVIDER_SOURCE}"]
  }
  direct {
    exclude = ["${PROVIDER_SOURCE}"]
  }
}`;
}

function install(options: LoginOptions & { dir?: string; json?: boolean }): void {
  if (options.dir === "") throw new UsageError("--dir is empty");
  const directory = resolve(options.dir ?? defaultMirror());
  const conflicts = conflictingConfigurations(directory).map(({ path, isCertain }): Diagnostic => ({
    severity: "warning",
    code: "mirror-conflict",
    summary: `the provider_installation block of ${path} ${isCertain ? "does not" : "could not be read, and may not"} lead to the provider`,
    detail: `That file is left as it is. Add the mirror to its block, and the exclusion to each remote method:\n${configuration(directory)}`,
  }));
  const diagnostics = passed(conflicts, options);
  try {
    replaceFiles(
      mirrorFiles().map(({ path, bytes, executable }) => ({
        path: join(directory, path),
        bytes,
        mode: executable ? 0o777 : 0o666,
      })),
    );
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    throw new DiagnosticError(
      error.diagnostics.map((it) => ({
        ...it,
        detail: "Choose a folder that you may write to, such as --dir terraform.d/plugins.",
      })),
    );
  }

  printDiagnostics(diagnostics);
  if (options.json)
    return printJson({ directory, source: PROVIDER_SOURCE, version: MIRROR_VERSION, diagnostics });
  const isFound =
    [defaultMirror(), resolve("terraform.d/plugins")].includes(directory) || conflicts.length > 0;
  const route = isFound
    ? ""
    : `\nTerraform looks there if its CLI configuration has:\n\n${configuration(directory)}\n`;
  print([
    visibleLines(
      `Installed the provider in ${directory}. Declare it with:\n\n${REQUIRED_PROVIDERS}${route}`.trimEnd(),
    ),
  ]);
}
