// A comparison as a unified diff.
import type { Diff, DiffLine, FileChange, FileState, VariableChange, VariableState } from "../core/api.js";
import { type StyledLine, counted, visible, visibleLines } from "./words.js";

const SHOWN_VALUE_LENGTH = 200;
const MARKS = { context: " ", added: "+", removed: "-" };
const STYLES = { context: undefined, added: "green", removed: "red" } as const;

type Changes = Pick<Diff, "files" | "variables">;

/** The changes to files, then to variables. Empty when there are none. */
export function diffLines({ files, variables }: Changes): StyledLine[] {
  const lines = files.flatMap(fileLines);
  if (variables.length > 0) {
    if (lines.length > 0) lines.push({ text: "" });
    lines.push({ text: "Variables", style: "bold" });
  }
  return [...lines, ...variables.flatMap(variableLines)];
}

/** The size of the change in one sentence. */
export function summarize({ files, variables }: Changes): string {
  const total = (key: "additions" | "deletions") => files.reduce((sum, file) => sum + file[key], 0);
  const parts = [
    files.length > 0 && `${counted(files.length, "file")} (+${total("additions")} -${total("deletions")})`,
    variables.length > 0 && counted(variables.length, "variable"),
  ].filter(Boolean);
  return parts.length > 0 ? `${parts.join(" and ")} changed.` : "No differences.";
}

/** One file in Git's format. */
export function fileLines(change: FileChange): StyledLine[] {
  const hunks = change.hunks.flatMap(
    ({ beforeStart, beforeCount, afterStart, afterCount, lines }): StyledLine[] => [
      { text: `@@ -${beforeStart},${beforeCount} +${afterStart},${afterCount} @@`, style: "cyan" },
      ...lines.flatMap(hunkLine),
    ],
  );
  return [...header(change).map((text): StyledLine => ({ text, style: "bold" })), ...hunks];
}

function header({
  status,
  path,
  before,
  after,
  bytesChanged,
  binary,
  tooLarge,
  withheld,
  hunks,
}: FileChange): string[] {
  const mode = (file: FileState) => (file.executable ? "100755" : "100644");
  const lines = [`diff --git ${quoted(`a/${before?.path ?? path}`)} ${quoted(`b/${path}`)}`];
  if (!before && after) lines.push(`new file mode ${mode(after)}`);
  if (before && !after) lines.push(`deleted file mode ${mode(before)}`);
  if (before && after) {
    if (mode(before) !== mode(after)) lines.push(`old mode ${mode(before)}`, `new mode ${mode(after)}`);
    if (status === "renamed") lines.push(`rename from ${quoted(before.path)}`, `rename to ${quoted(path)}`);
  }
  const from = before ? quoted(`a/${before.path}`) : "/dev/null";
  const to = after ? quoted(`b/${path}`) : "/dev/null";
  if (hunks.length > 0) lines.push(`--- ${from}`, `+++ ${to}`);
  else if (tooLarge) lines.push(`Files ${from} and ${to} differ, and are too large to show`);
  else if (withheld)
    lines.push(
      `Files ${from} and ${to} differ, and are not shown while a file that sets a secret does not parse`,
    );
  else if (binary && bytesChanged) lines.push(`Binary files ${from} and ${to} differ`);
  return lines;
}

/** Quotes a path that could be misread, much as Git does. */
function quoted(path: string): string {
  const safe = visible(path.replace(/["\\]/g, "\\$&"));
  return safe === path ? path : `"${safe}"`;
}

function hunkLine({ kind, text, noNewline }: DiffLine): StyledLine[] {
  const line = { text: MARKS[kind] + visibleLines(text), style: STYLES[kind] };
  return noNewline ? [line, { text: "\\ No newline at end of file" }] : [line];
}

/** A variable's old and new state, as a removed and an added line. */
export function variableLines(change: VariableChange): StyledLine[] {
  const { name, before, after, sensitive, valueChanged } = change;
  const differs = (key: keyof VariableState) => before && after && before[key] !== after[key];
  const line = (kind: "added" | "removed", state: VariableState): StyledLine => {
    const notes = [
      { given: "given", file: "from tfvars", default: "default", unset: "" }[state.origin],
      differs("type") && (state.type?.replace(/\s+/g, " ") ?? "no type"),
      differs("sensitive") && (state.sensitive ? "sensitive" : "not sensitive"),
      sensitive && before && state === after && (valueChanged ? "value changed" : "same value"),
    ].filter(Boolean);
    const value =
      state.origin === "unset" ? "(unset)" : sensitive ? "(sensitive)" : showValue(state.value, change);
    const text = `${MARKS[kind]} ${name} = ${value}${notes.length > 0 ? `  # ${notes.join(", ")}` : ""}`;
    return { text: visible(text), style: STYLES[kind] };
  };
  return [...(before ? [line("removed", before)] : []), ...(after ? [line("added", after)] : [])];
}

/** A long value is cut down to the part where the two sides begin to differ. */
function showValue(value: string | null, { before, after }: VariableChange): string {
  if (value === null) return "(not known)";
  if (value.length <= SHOWN_VALUE_LENGTH)
    return value === "" || value !== value.trim() ? `"${value}"` : value;
  let same = 0;
  while (same < value.length && before?.value?.[same] === after?.value?.[same]) same++;
  const start = Math.max(0, Math.min(same - SHOWN_VALUE_LENGTH / 4, value.length - SHOWN_VALUE_LENGTH));
  const end = start + SHOWN_VALUE_LENGTH;
  return `${start > 0 ? "…" : ""}${value.slice(start, end)}${end < value.length ? "…" : ""}`;
}
