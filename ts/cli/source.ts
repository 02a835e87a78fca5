// A SOURCE on the command line, and the flags that choose its contents.
import { statSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { type Contents, type ContentsOptions, failure, readArchive } from "../core/index.js";
import { inputBuffer } from "../engine/disk.js";
import { loadContents } from "../engine/sources.js";

export const SOURCE_HELP = "a directory, a tar, tar.gz or zip, or - for an archive on standard input";

export interface SourceOptions extends ContentsOptions {
  /** What links must stay inside. */
  readonly project?: string;
}

export interface OpenedSource {
  /** What to call the source in output. It is not yet safe to print. */
  label: string;
  contents: Contents;
  /** Values that the source carries apart from its tfvars files. */
  values?: Record<string, string>;
}

function append(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function byteCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a number of bytes, such as 2097152.");
  return Number(text);
}

/** Adds the flags of {@link SourceOptions}. */
export function withSourceOptions(command: Command): Command {
  return command
    .option("--subdirectory <path>", "the template's folder within the source")
    .option("--include <pattern>", "upload these hidden paths (as in .gitignore; repeatable)", append)
    .option("--exclude <pattern>", "leave these paths out (repeatable)", append)
    .option("--executable <pattern>", "make these files executable (repeatable)", append)
    .option("--max-archive-bytes <bytes>", "the upload's size limit, up to 4 MiB (default: 1 MiB)", byteCount)
    .option("--project <directory>", "what links must stay inside (default: found by cdktf.json or .git)");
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

function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as an archive will say what is wrong.
    return false;
  }
}

/** Reads a source. Problems in contents that could be read are left in their `diagnostics`. */
export async function openSource(text: string, options: SourceOptions = {}): Promise<OpenedSource> {
  if (text === "-")
    return { label: "standard input", contents: readArchive(await readStandardInput(), options) };
  const { subdirectory, include, exclude, executable, maxArchiveBytes } = options;
  const source = isDirectory(text) ? { directory: text } : { archiveFile: text };
  const contents = loadContents(
    { ...source, subdirectory, include, exclude, executable, maxArchiveBytes },
    { baseDirectory: process.cwd(), projectDirectory: options.project },
  );
  return { label: text, contents };
}
