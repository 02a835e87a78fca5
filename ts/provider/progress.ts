// Progress during apply. Terraform shows nothing that a provider says until the operation is over.
import { appendFileSync, constants, openSync } from "node:fs";
import { withoutWorkflowCommands } from "../core/workflow-commands.js";
import type { Report } from "../engine/deployment.js";

let terminal: number | null | undefined;

function openTerminal(): number | null {
  try {
    return openSync(process.platform === "win32" ? "\\\\.\\CONOUT$" : "/dev/tty", constants.O_WRONLY);
  } catch {
    return null;
  }
}

/** Writes to the terminal, if there is one, and to the log that TF_LOG_PROVIDER=info shows. */
export function showProgress({ template, text }: Report): void {
  const line = withoutWorkflowCommands(
    `coder${template ? ` ${template}` : ""}: ${text}`.replace(/\p{Cc}/gu, " "),
  );
  console.error(`[INFO] ${line}`);
  if (terminal === undefined) terminal = openTerminal();
  try {
    if (terminal !== null) appendFileSync(terminal, `${line}\r\n`);
  } catch {
    // The terminal has gone. The work goes on without it.
    terminal = null;
  }
}
