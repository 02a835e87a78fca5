import { statSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Command } from "commander";
import { failure, formatBytes, pack, throwOnErrors } from "../../core/index.js";
import { writeOut } from "../output/files.js";
import { withExamples } from "../flags/help.js";
import {
  SOURCE_HELP,
  type SourceOptions,
  problemsIn,
  readSource,
  withSourceOptions,
} from "../flags/source.js";
import {
  counted,
  print,
  printBytes,
  printDiagnostics,
  printJson,
  printNote,
  visible,
} from "../render/terminal.js";

interface PackOptions extends SourceOptions {
  out: string;
  json?: boolean;
}

export function registerPack(program: Command): void {
  const command = program
    .command("pack")
    .description("write the tar that would be uploaded; the same contents always give the same bytes")
    .argument("<source>", SOURCE_HELP)
    .option("-o, --out <file>", "where to write it, gzipped if the name ends in .gz or .tgz", "-")
    .option("--json", "print the result as JSON (needs --out)")
    .action(packSource);
  withExamples(withSourceOptions(command), [
    "pack ./templates/docker --out docker.tar",
    "pack repository.zip --subdirectory templates/docker | tar -tv",
  ]);
}

function isSameFile(path: string, other: string): boolean {
  try {
    const [a, b] = [statSync(path, { bigint: true }), statSync(other, { bigint: true })];
    return a.isFile() && a.dev === b.dev && a.ino === b.ino;
  } catch {
    return false;
  }
}

function misuse(source: string, { out, json }: PackOptions): string | undefined {
  if (out === "-" && json) return "--json needs --out, because the tar goes to standard output";
  if (out === "-" && process.stdout.isTTY) return "a tar cannot go to a terminal; give --out, or pipe it";
  if (/\.(zip|xz|bz2|zst)$/i.test(out)) return "--out takes a .tar, a .tar.gz or a .tgz";
  return isSameFile(source, out) ? "--out would overwrite the source" : undefined;
}

async function packSource(source: string, options: PackOptions, command: Command): Promise<void> {
  const problem = misuse(source, options);
  if (problem) command.error(`error: ${problem}`);

  const { out } = options;
  const opened = await readSource(source, options);
  const { contents } = opened;
  const { contentHash, files, excluded } = contents;
  const diagnostics = problemsIn(opened, options);
  throwOnErrors(diagnostics);
  const ownOutput = files.find((file) =>
    isSameFile([source, options.subdirectory, file.path].join("/"), out),
  );
  if (ownOutput) {
    throw failure(
      "unwritable",
      `The output ${JSON.stringify(out)} is itself one of the template's files`,
      "Write it outside the template, or leave it out with --exclude.",
    );
  }

  const bytes = /\.t?gz$/i.test(out) ? gzipSync(pack(contents)) : pack(contents);
  if (out === "-") printBytes(bytes);
  else writeOut(out, bytes);
  printDiagnostics(diagnostics);
  for (const { path, reason } of excluded) printNote(`Left out ${visible(path)}: ${reason}`);
  if (options.json) {
    printJson({ contentHash, out, size: bytes.length, excluded, diagnostics });
  } else if (out !== "-") {
    const summary = `${counted(files.length, "file")}, ${formatBytes(bytes.length)}`;
    print([`Wrote ${visible(out)} (${summary})`, `Content hash ${contentHash}`]);
  }
}
