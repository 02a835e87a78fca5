import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { DiagnosticError } from "../core/index.js";
import { useWords } from "../core/words.js";
import { FailureWithResult } from "./flags/changes.js";
import { registerAdopt } from "./commands/adopt.js";
import { registerDiff } from "./commands/diff.js";
import { registerImpact } from "./commands/impact.js";
import { registerInit } from "./commands/init.js";
import { registerInstallProvider } from "./commands/install-provider.js";
import { registerInspect } from "./commands/inspect.js";
import { registerPack } from "./commands/pack.js";
import { registerPreview } from "./commands/preview.js";
import { registerPromote, registerRollback } from "./commands/promote.js";
import { registerPrune } from "./commands/prune.js";
import { registerPull } from "./commands/pull.js";
import { registerPush } from "./commands/push.js";
import { registerReview } from "./commands/review.js";
import { registerRollout } from "./commands/rollout.js";
import { registerStatus } from "./commands/status.js";
import { registerTest } from "./commands/test.js";
import { registerVersions } from "./commands/versions.js";
import { UsageError } from "./flags/values.js";
import { withExamples } from "./flags/help.js";
import { printDiagnostics, printJson, printNote, visibleLines } from "./render/terminal.js";
import { withWarningOptions } from "./flags/warnings.js";

useWords({
  include: "--include",
  exclude: "--exclude",
  executable: "--executable",
  subdirectory: "--subdirectory",
  sizeLimit: "--max-archive-bytes",
  values: "--variable",
  secrets: "--variable or --variables-file",
  entryName: "--name",
  entryMessage: "--message",
  buildTimeout: "--build-timeout-ms",
  testTimeout: "--test-timeout-ms",
  testParameters: "--parameter NAME=VALUE",
  noUpgrade: "--no-upgrade",
  restartIdle: "--restart-idle {}",
  answer: "--answer {shell}",
  carry: "--carry {shell}",
  maxFailures: "--max-failures",
  workspaceTimeout: "--workspace-timeout",
  howToAccept: "If the harm is meant, pass --accept {shell}",
  howToForce: "Run it with --test, or `cdktf-coder promote` it with --force.",
  howToImport: "Run the command again to publish to it.",
  howToRebuild: "Pass --force to build anyway.",
  howToReset: "To return to the default, push with --reset-var {}.",
  howToRestore: "To replace it now, pass --on-drift restore.",
});

/** In the order of the help. `completion` comes last, and is loaded apart. */
const COMMANDS = new Map([
  ["init", registerInit],
  ["inspect", registerInspect],
  ["pack", registerPack],
  ["preview", registerPreview],
  ["diff", registerDiff],
  ["impact", registerImpact],
  ["review", registerReview],
  ["test", registerTest],
  ["push", registerPush],
  ["pull", registerPull],
  ["versions", registerVersions],
  ["promote", registerPromote],
  ["rollback", registerRollback],
  ["rollout", registerRollout],
  ["status", registerStatus],
  ["prune", registerPrune],
  ["adopt", registerAdopt],
  ["install-provider", registerInstallProvider],
]);

const USAGE_HINT = "Add --help for usage and examples.";

/** A misspelt flag may carry a token or a secret. */
function withoutValue(message: string): string {
  return message.replace(/^(error: unknown option '[^=]*)=.*'/s, "$1'");
}

export function createProgram(names: Iterable<string> = COMMANDS.keys()): Command {
  const program = new Command("cdktf-coder")
    .description("Work with Coder workspace templates from a terminal or a pipeline.")
    .version(version)
    // Or this would answer `pull --version`.
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError(USAGE_HINT)
    .configureOutput({ outputError: (text, write) => write(visibleLines(withoutValue(text))) });
  for (const name of names) COMMANDS.get(name)?.(program);
  program.commands.forEach(withWarningOptions);
  return withExamples(program, [
    "inspect ./templates/docker",
    "push docker -d ./templates/docker",
    "help push",
  ]);
}

/** Setting up every command takes a twentieth of a short run, so a run that names one gets only that. */
async function programFor(firstArgument = ""): Promise<Command> {
  if (COMMANDS.has(firstArgument)) return createProgram([firstArgument]);
  const program = createProgram();
  const { registerCompletion } = await import("./commands/completion.js");
  registerCompletion(program);
  return program;
}

/**
 * Runs a command line and gives its exit code: 0 for success, 1 for failure, 2 for bad usage.
 *
 * A command fails by throwing a `DiagnosticError`, and reports bad usage with `command.error()`
 * or a `UsageError`.
 * One that has already printed its result sets `process.exitCode` instead.
 */
export async function run(args: string[]): Promise<number> {
  let json = false;
  const program = (await programFor(args[0])).hook("preAction", (_, command) => {
    json = command.opts<{ json?: boolean }>().json === true;
  });
  try {
    await program.parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (error instanceof UsageError) {
      printNote(`error: ${error.message}\n${USAGE_HINT}`);
      return 2;
    }
    if (!(error instanceof DiagnosticError)) throw error;
    if (json)
      printJson({ ...(error instanceof FailureWithResult && error.result), diagnostics: error.diagnostics });
    printDiagnostics(error.diagnostics);
    return 1;
  }
}
