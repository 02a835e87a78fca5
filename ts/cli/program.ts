import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { DiagnosticError } from "../core/index.js";
import { registerDiff } from "./commands/diff.js";
import { registerInspect } from "./commands/inspect.js";
import { registerPack } from "./commands/pack.js";
import { registerPreview } from "./commands/preview.js";
import { withExamples } from "./help.js";
import { printDiagnostics, printJson, visibleLines } from "./terminal.js";

function createProgram(): Command {
  const program = new Command("cdktf-coder")
    .description("Work with Coder workspace templates from a terminal or a pipeline.")
    .version(version)
    .exitOverride()
    .showHelpAfterError("Add --help for usage and examples.")
    .configureOutput({ outputError: (text, write) => write(visibleLines(text)) });
  registerInspect(program);
  registerPack(program);
  registerPreview(program);
  registerDiff(program);
  return withExamples(program, ["inspect ./templates/docker", "help pack"]);
}

/**
 * Runs a command line and gives its exit code: 0 for success, 1 for failure, 2 for bad usage.
 *
 * A command fails by throwing a `DiagnosticError`, and reports bad usage with `command.error()`.
 * One that has already printed its result sets `process.exitCode` instead.
 */
export async function run(args: string[]): Promise<number> {
  let json = false;
  const program = createProgram().hook("preAction", (_, command) => {
    json = command.opts<{ json?: boolean }>().json === true;
  });
  try {
    await program.parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof DiagnosticError)) throw error;
    if (json) printJson({ diagnostics: error.diagnostics });
    printDiagnostics(error.diagnostics);
    return 1;
  }
}
