// A SOURCE on the command line, and the flags that choose its contents.
import { statSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import { checkSnapshot } from "../../core/evaluated.js";
import { type ContentsOptions, type Diagnostic, failure, readArchive } from "../../core/index.js";
import type { Snapshot } from "../../core/snapshots.js";
import { judge } from "../../core/strictness.js";
import { inputBuffer } from "../../engine/disk.js";
import { RemoteModules } from "../../engine/modules/index.js";
import { withBuiltModules } from "../../engine/operations/compare.js";
import { loadContents } from "../../engine/sources.js";
import { openVersion } from "../../engine/stored.js";
import { append } from "./values.js";
import { type LoginOptions, withDeployment, withLoginOptions } from "./login.js";
import { printNote } from "../render/terminal.js";

export const SOURCE_HELP =
  "a directory, a tar, tar.gz or zip, - for an archive on standard input, or coder:[org/]template[@version]";
export const CODER_PREFIX = "coder:";

export interface SourceOptions extends ContentsOptions, LoginOptions {
  /** What links must stay inside. */
  readonly project?: string;
}

export interface OpenedSource extends Snapshot {
  /** What to call the source in output. It is not yet safe to print. */
  label: string;
  /** For a version in Coder. */
  origin?: { templateId: string; templateName: string; versionId: string };
}

function byteCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a number of bytes, such as 2097152.");
  return Number(text);
}

/** Adds the flags of {@link SourceOptions}. */
export function withSourceOptions(command: Command): Command {
  command
    .optionsGroup("Source:")
    .option("--subdirectory <path>", "the template's folder within the source")
    .option("--include <pattern>", "upload these hidden paths (as in .gitignore; repeatable)", append)
    .option("--exclude <pattern>", "leave these paths out (repeatable)", append)
    .option("--executable <pattern>", "make these files executable (repeatable)", append)
    .option("--max-archive-bytes <bytes>", "the upload's size limit, up to 4 MiB (default: 1 MiB)", byteCount)
    .addOption(
      new Option("--line-endings <style>", "with lf, turn CRLF into LF in text files").choices([
        "keep",
        "lf",
      ]),
    )
    .option(
      "--project <directory>",
      "what links and modules must stay inside (default: found by cdktf.json or .git)",
    );
  return withLoginOptions(command);
}

async function readStandardInput(): Promise<Uint8Array> {
  if (process.stdin.isTTY) {
    throw failure("invalid-source", "Standard input is a terminal", "Pipe an archive in, or give its path.");
  }
  const buffer = inputBuffer();
  let length = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    length += chunk.copy(buffer, length);
    if (length === buffer.length) break;
  }
  return buffer.subarray(0, length);
}

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as an archive will say what is wrong.
    return false;
  }
}

async function openStored(reference: string, options: SourceOptions): Promise<OpenedSource> {
  const { template, version, snapshot } = await withDeployment(options, (deployment) =>
    openVersion(deployment, reference),
  );
  const label = `${CODER_PREFIX}${template.organization_name}/${template.name}@${version.name}`;
  if (options.subdirectory ?? options.include ?? options.exclude ?? options.executable ?? options.lineEndings)
    printNote(`${label} is read as Coder stores it. The flags that choose files apply to other sources.`);
  const origin = { templateId: template.id, templateName: template.name, versionId: version.id };
  return { label, origin, ...snapshot };
}

/** For one run. */
export function modulesFor({ offline }: LoginOptions): RemoteModules {
  return new RemoteModules({ offline, report: ({ text }) => printNote(text) });
}

/** The source with the remote modules that it calls or, for a version in Coder, was built with. */
export function withModules<T extends OpenedSource>(
  source: T,
  modules: RemoteModules,
  options: LoginOptions,
): Promise<T> {
  const { origin } = source;
  if (!origin) return modules.attach(source);
  return withDeployment(options, (deployment) =>
    withBuiltModules({ ...deployment, modules }, source, origin.versionId),
  );
}

/** Those of its contents, and what the checks find. They have been judged. */
export function problemsIn(snapshot: Snapshot, options: LoginOptions): Diagnostic[] {
  return judge([...snapshot.contents.diagnostics, ...checkSnapshot(snapshot)], options);
}

/** Problems in contents that could be read are left in their `diagnostics`. */
export async function readSource(text: string, options: SourceOptions): Promise<OpenedSource> {
  if (text.startsWith(CODER_PREFIX)) return openStored(text.slice(CODER_PREFIX.length), options);
  if (text === "-")
    return { label: "standard input", contents: readArchive(await readStandardInput(), options) };
  const { subdirectory, include, exclude, executable, maxArchiveBytes, lineEndings } = options;
  const source = isDirectory(text) ? { directory: text } : { archiveFile: text };
  const contents = loadContents(
    { ...source, subdirectory, include, exclude, executable, maxArchiveBytes, lineEndings },
    { baseDirectory: process.cwd(), projectDirectory: options.project },
  );
  return { label: text, contents };
}
