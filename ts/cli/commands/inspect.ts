import type { Command } from "commander";
import { parametersOf } from "../../core/evaluated.js";
import {
  type Contents,
  type EffectiveVariable,
  type EvaluatedParameter,
  formatBytes,
  isError,
} from "../../core/index.js";
import { type ListedModule, listModules } from "../../core/modules.js";
import { show } from "../../core/secrets.js";
import { withExamples } from "../flags/help.js";
import {
  SOURCE_HELP,
  type SourceOptions,
  modulesFor,
  problemsIn,
  readSource,
  withModules,
  withSourceOptions,
} from "../flags/source.js";
import { counted, paint, print, printDiagnostics, printJson, table, visible } from "../render/terminal.js";

const SHOWN_VALUE_LENGTH = 60;

export function registerInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description(
      "show what would be uploaded, what is left out and why, the variables, parameters and remote modules",
    )
    .argument("<source>", SOURCE_HELP)
    .option("--json", "print the result as JSON")
    .action(inspect);
  withExamples(withSourceOptions(command), [
    "inspect ./templates/docker --exclude '*.md'",
    "inspect repository.zip --subdirectory templates/docker --json",
  ]);
}

async function inspect(source: string, options: SourceOptions & { json?: boolean }): Promise<void> {
  const opened = await withModules(await readSource(source, options), modulesFor(options), options);
  const diagnostics = problemsIn(opened, options);
  const { contents: masked, variables } = show({ ...opened, contents: { ...opened.contents, diagnostics } });
  // A file's name may repeat a secret. Its size is that of the upload.
  const files = opened.contents.files.map((file, at) => ({ ...file, path: masked.files[at]!.path }));
  const contents = { ...masked, files };
  const parameters = parametersOf(opened);
  const modules = listModules(opened);
  if (options.json) printJson({ ...toJson(contents, variables), parameters, modules });
  else
    print([
      ...describe(opened.label, contents, variables),
      ...section("Parameters", table(parameters.map(parameterRow), [{}, { style: "dim" }])),
      ...section("Remote modules", table(modules.map(moduleRow), [{}, { style: "dim" }])),
    ]);
  printDiagnostics(contents.diagnostics);
  if (diagnostics.some(isError)) process.exitCode = 1;
}

function toJson(contents: Contents, variables: EffectiveVariable[]) {
  const { contentHash, format, packedBytes, excluded, adjusted, diagnostics } = contents;
  const files = contents.files.map(({ path, bytes, executable, sha256 }) => {
    return { path, size: bytes.length, executable, sha256 };
  });
  return { contentHash, format, packedBytes, files, excluded, adjusted, variables, diagnostics };
}

function describe(label: string, contents: Contents, variables: EffectiveVariable[]): string[] {
  const { files, excluded, adjusted } = contents;
  const fileRows = files.map((file) => [
    file.path,
    formatBytes(file.bytes.length),
    file.executable ? "executable" : "",
  ]);
  const excludedRows = excluded.map(({ path, reason }) => [path, reason]);
  return [
    `${paint("bold", visible(label))} (${contents.format})`,
    `${counted(files.length, "file")}, ${formatBytes(contents.packedBytes)} as uploaded`,
    `Content hash ${paint("cyan", contents.contentHash)}`,
    ...section("Files", table(fileRows, [{}, { right: true }, { style: "green" }])),
    ...section("Left out", table(excludedRows, [{}, { style: "dim" }])),
    ...section(
      "Adjusted",
      table(
        adjusted.map(({ path, reason }) => [path, reason]),
        [{}, { style: "dim" }],
      ),
    ),
    ...section("Variables", table(variables.map(variableRow), [{}, {}, { style: "dim" }])),
  ];
}

function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ["", paint("bold", title), ...lines.map((line) => `  ${line}`)];
}

function variableRow(variable: EffectiveVariable): string[] {
  const { name, origin, setAt, missing } = variable;
  const source = setAt ? `${setAt.file}:${setAt.line}` : origin;
  return [name, showValue(variable), missing ? "required" : origin === "unset" ? "" : source];
}

function showValue({ value, sensitive, origin }: EffectiveVariable): string {
  if (origin === "unset") return "(unset)";
  if (value === null) return sensitive ? "(sensitive)" : "(an expression)";
  return shortened(value);
}

function parameterRow({
  name,
  type,
  default: value,
  required,
  mutable,
  options,
  unknown,
}: EvaluatedParameter): string[] {
  const notes = [
    mutable === false && "immutable",
    options?.length && `options: ${shortened(options.map(({ value }) => value).join(", "))}`,
    unknown.length > 0 && `unknown: ${unknown.join(", ")}`,
  ];
  const shown = required ? "(required)" : value === null ? "(unknown)" : shortened(value);
  return [name ?? "(unknown)", type ?? "", shown, notes.filter(Boolean).join("; ")];
}

function moduleRow({ key, source, version, read }: ListedModule): string[] {
  return [key, source, version ?? "", read ? "" : "not read"];
}

function shortened(value: string): string {
  const characters = [...value.slice(0, 2 * SHOWN_VALUE_LENGTH + 1)];
  if (characters.length > SHOWN_VALUE_LENGTH) return `${characters.slice(0, SHOWN_VALUE_LENGTH).join("")}…`;
  return value === "" ? '""' : value;
}
