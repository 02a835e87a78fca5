// Everything that the command line prints. Results go to stdout; progress and problems go to stderr.
// Lines and JSON lose the secrets of the run here.
import { fstatSync, writeFileSync } from "node:fs";
import { type Diagnostic, formatDiagnostic, isError } from "../../core/index.js";
import { withoutSecrets } from "../../core/secrets.js";
import { withoutWorkflowCommands } from "../../core/workflow-commands.js";
import { systemReason } from "../../engine/sources.js";
import { CONTROLS, hex, type Style, type StyledLine, visible, visibleLines } from "../../report/words.js";

export { counted, type Style, type StyledLine, visible, visibleLines } from "../../report/words.js";

const STYLES: Record<Style, [on: number, off: number]> = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
};

function hasColor(stream: NodeJS.WriteStream): boolean {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
  return stream.isTTY && !NO_COLOR && TERM !== "dumb";
}

/** Styles text that is already safe, if the stream is a terminal. `NO_COLOR` and `FORCE_COLOR` overrule. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const [on, off] = STYLES[style];
  return text && hasColor(stream) ? `\x1b[${on}m${text}\x1b[${off}m` : text;
}

export function styled(lines: readonly StyledLine[], stream?: NodeJS.WriteStream): string[] {
  return lines.map(({ text, style }) => (style ? paint(style, text, stream) : text));
}

/** Output that cannot be written never stops the work, which may be half way through a rollout. */
export function watchOutput(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, is no failure.
    if (error.code === "EPIPE") return;
    printNote(`error: Cannot write to standard output: ${systemReason(error)}`);
    process.exitCode = 1;
  });
}

export function printBytes(bytes: Uint8Array | string, stream: NodeJS.WriteStream = process.stdout): void {
  try {
    // Node's stream for a file takes a short write for a whole one.
    if (stream === process.stdout && fstatSync(1).isFile()) writeFileSync(1, bytes);
    else stream.write(bytes);
  } catch (error) {
    stream.emit("error", error);
  }
}

/** Prints lines that are safe for a terminal. None of them acts as a command to a CI runner. */
export function print(lines: readonly string[], stream: NodeJS.WriteStream = process.stdout): void {
  printBytes(withoutWorkflowCommands(withoutSecrets(lines.map((line) => `${line}\n`).join(""))), stream);
}

/** Prints progress or a remark to stderr. */
export function printNote(text: string): void {
  print([visibleLines(text)], process.stderr);
}

const BAR_WIDTH = 24;

/** Draws a bar on a terminal, and wipes it when all is done. */
export function showProgress(what: string, done: number, total: number): void {
  if (!process.stderr.isTTY) return;
  const bar = "#".repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH);
  process.stderr.write(`\x1b[K${done < total ? `${what} [${bar}] ${done}/${total}` : ""}\r`);
}

/** Prints JSON that parses to `value`, with the control characters that JSON allows escaped too. */
export function printJson(value: unknown): void {
  const json = JSON.stringify(withoutSecrets(value), null, 2);
  const escaped = json.replace(CONTROLS, (control) => (control === "\n" ? control : `\\u${hex(control, 4)}`));
  printBytes(withoutWorkflowCommands(`${escaped}\n`));
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) {
    const code = isError(diagnostic) ? "" : ` [${diagnostic.code}]`;
    const text = visibleLines(formatDiagnostic(diagnostic) + code);
    const style = isError(diagnostic) ? "red" : "yellow";
    print([text.replace(/^\w+:/, (label) => paint(style, label, process.stderr))], process.stderr);
  }
}

/** A cell wider than this pushes its own row out instead of widening every row. */
const COLUMN_WIDTH = 48;

/** Lines of aligned columns. Cells are made safe here. */
export function table(
  rows: readonly (readonly string[])[],
  columns: readonly { right?: boolean; style?: Style }[] = [],
): string[] {
  const cells = rows.map((row) => row.map(visible));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach(
      ({ length }, at) => (widths[at] = Math.max(widths[at] ?? 0, length > COLUMN_WIDTH ? 0 : length)),
    );
  }
  const format = (cell: string, at: number) => {
    const { right, style } = columns[at] ?? {};
    const padding = " ".repeat(Math.max(0, (widths[at] ?? 0) - cell.length));
    const text = style ? paint(style, cell) : cell;
    return right ? padding + text : text + padding;
  };
  return cells.map((row) => row.map(format).join("  ").trimEnd());
}

/** As one word of a POSIX shell's command. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
