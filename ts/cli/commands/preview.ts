import { constants } from "node:os";
import { dirname } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { throwOnErrors } from "../../core/index.js";
import { Feed } from "../../preview/feed.js";
import { servePreview } from "../../preview/server.js";
import { withExamples } from "../flags/help.js";
import { lookAtSources } from "./preview-sources.js";
import { lookAtFleet, lookAtTemplates } from "./preview-templates.js";
import { type PageOptions, withPageOptions, writeReport } from "../render/page.js";
import { holdsTemplates } from "../subjects.js";
import { SOURCE_HELP, withSourceOptions } from "../flags/source.js";
import { withAcceptOption } from "../flags/changes.js";
import type { ProposalOptions } from "../flags/proposal.js";
import { withValueOptions } from "../flags/variables.js";
import { print, printJson, printNote, visible } from "../render/terminal.js";

interface PreviewOptions extends ProposalOptions, PageOptions {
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
    .description(
      "look at a template, compare two, or see the fleet, in the browser; it writes nothing to Coder",
    )
    .argument("[source]", `${SOURCE_HELP}; or a directory of templates, or a synthesized stack`)
    .argument("[other]", "a later state to compare it with")

    .addOption(
      new Option("--port <number>", "the port on 127.0.0.1 (default: a free one)")
        .argParser(portNumber)
        .conflicts("out"),
    )
    .option("--json", "print the result as JSON")
    .action(preview);
  withExamples(withSourceOptions(withAcceptOption(withValueOptions(withPageOptions(command)))), [
    "preview ./templates/docker",
    "preview released.tar.gz ./templates/docker --out report.html",
  ]);
}

async function preview(
  source: string | undefined,
  other: string | undefined,
  options: PreviewOptions,
  command: Command,
): Promise<void> {
  const { out, json } = options;
  if (source === "-" && other === "-") command.error("error: only one source can be standard input");
  const sources = [source, other].filter((text) => text !== undefined);
  const last = sources.at(-1);
  const look =
    last !== undefined && options.subdirectory === undefined && holdsTemplates(last)
      ? lookAtTemplates(last, other && source, options)
      : await lookAtSources(sources, options);

  if (out !== undefined) {
    throwOnErrors(writeReport(out, await (await look()).show()));
    return json ? printJson({ out }) : print([`Wrote ${visible(out)}`]);
  }
  // It writes nothing, so there is nothing to finish. A request to Coder would take the signal for itself.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  const session = new Feed(look);
  await session.current();
  const fleet = new Feed(lookAtFleet(last === undefined ? [] : [last, dirname(last)], options));
  const url = await servePreview({ session, fleet }, options.port ?? 0);
  if (json) printJson({ url });
  else print([url]);
  printNote("Open that address in a browser. Press Ctrl-C to stop.");
}
