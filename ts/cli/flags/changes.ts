// What the commands that write to Coder have in common.
import { createInterface } from "node:readline";
import type { Command } from "commander";
import { DiagnosticError, failure } from "../../core/index.js";
import type { Step } from "../../core/plan.js";
import type { Deployment, Template } from "../../engine/deployment.js";
import { append, JSON_HELP } from "./values.js";
import { print, printJson, printNote, visible } from "../render/terminal.js";

export interface ChangeOptions {
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

export function withChangeOptions(command: Command): Command {
  return command
    .option("--dry-run", "say what would be done, and write nothing")
    .option("-y, --yes", "do not ask (without a terminal, nothing is asked anyway)")
    .option("--json", JSON_HELP);
}

export function withAcceptOption(command: Command): Command {
  return command.option(
    "--accept <id@digest>",
    "let a risk through, because it is meant; an id with no digest accepts it for good (repeatable)",
    append,
  );
}

/** Whether to carry the steps out. On a terminal it asks first, and throws unless the answer is yes. */
export async function approve(
  { signal }: Deployment,
  steps: readonly Pick<Step, "reason">[],
  { dryRun, yes }: ChangeOptions,
): Promise<boolean> {
  if (steps.length === 0) return false;
  if (!dryRun && !mayAsk({ yes })) return true;
  printNote(["Plan:", ...steps.map(({ reason }) => `  ${visible(reason)}`)].join("\n"));
  if (dryRun) return false;
  if (await confirm("Go ahead?", signal)) return true;
  throw failure("declined", "stopped at the prompt, with nothing written");
}

export function mayAsk({ yes }: ChangeOptions): boolean {
  return !yes && process.stdin.isTTY && process.stderr.isTTY;
}

export async function confirm(question: string, signal: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N] `, signal)).trim());
}

/** Ctrl-C and Ctrl-D give the empty answer. */
async function ask(question: string, signal: AbortSignal): Promise<string> {
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  process.stderr.write(question);
  try {
    for await (const line of lines) return line;
  } finally {
    lines.close();
  }
  process.stderr.write("\n");
  return "";
}

/** How `--json` names a template. */
export function templateJson({ id, name, organization_id: organizationId }: Template) {
  return { id, name, organizationId };
}

/** Prints `result` for `--json`, and otherwise the sentence. */
export function conclude(
  steps: readonly Step[],
  { json, dryRun = false }: ChangeOptions,
  sentence: string,
  result: object,
): void {
  const reasons = steps.map(({ action, reason }) => ({ kind: action.kind, reason }));
  if (json) printJson({ changed: steps.length > 0, dryRun, ...result, steps: reasons });
  else print([visible(sentence)]);
}

/** A failure of which `--json` has more to say than its diagnostics. */
export class FailureWithResult extends DiagnosticError {
  constructor(
    { diagnostics }: DiagnosticError,
    readonly result: object,
  ) {
    super(diagnostics);
  }
}
