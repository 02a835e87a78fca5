import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { reportPage } from "../../preview/document.js";
import { follow, sessionOf, type Reading } from "../../preview/readings.js";
import { withoutUnsafeFiles } from "../../preview/report.js";
import { servePreview } from "../../preview/server.js";
import { writeOut } from "../files.js";
import { withExamples } from "../help.js";
import { SOURCE_HELP, type SourceOptions, openSource, withSourceOptions } from "../source.js";
import { print, printJson, printNote, visible } from "../terminal.js";

interface PreviewOptions extends SourceOptions {
  out?: string;
  port?: number;
  json?: boolean;
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(text);
}

export function registerPreview(program: Command): void {
  const command = program
    .command("preview")
    .description("look at a template, or compare two, in the browser")
    .argument("[source]", SOURCE_HELP)
    .argument("[other]", "a later state to compare it with")
    .option("-o, --out <file.html>", "write one self-contained page, without secret values, and exit")
    .addOption(
      new Option("--port <number>", "the port on 127.0.0.1 (default: a free one)")
        .argParser(portNumber)
        .conflicts("out"),
    )
    .option("--json", "print the result as JSON")
    .action(preview);
  withExamples(withSourceOptions(command), [
    "preview ./templates/docker",
    "preview released.tar.gz ./templates/docker --out report.html",
  ]);
}

/** Standard input and pipes can be read only once, and a version in Coder does not change. */
function isOnDisk(source: string): boolean {
  try {
    const stats = statSync(source);
    return source !== "-" && (stats.isDirectory() || stats.isFile());
  } catch {
    return false;
  }
}

async function read(source: string, options: PreviewOptions): Promise<Reading> {
  const { label, ...snapshot } = await openSource(source, options);
  return {
    label: /^[./]+$/.test(label) ? basename(resolve(label)) : label,
    original: { ...snapshot, maxArchiveBytes: options.maxArchiveBytes },
  };
}

async function preview(
  source: string | undefined,
  other: string | undefined,
  options: PreviewOptions,
  command: Command,
): Promise<void> {
  const { out, json } = options;
  if (source === "-" && other === "-") command.error("error: only one source can be standard input");
  if (out !== undefined && !/\.html?$/i.test(out))
    command.error("error: --out takes a name that ends in .html");

  const sources = [source, other].filter((text) => text !== undefined);
  const readings = await Promise.all(sources.map((text) => read(text, options)));

  if (out !== undefined) {
    writeOut(out, reportPage(withoutUnsafeFiles(sessionOf(readings))));
    return json ? printJson({ out }) : print([`Wrote ${visible(out)}`]);
  }
  const rereaders = sources.map((text) => (isOnDisk(text) ? () => read(text, options) : undefined));
  const url = await servePreview(follow(readings, rereaders), options.port ?? 0);
  if (json) printJson({ url });
  else print([url]);
  printNote("Open that address in a browser. Press Ctrl-C to stop.");
}
