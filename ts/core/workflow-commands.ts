// A CI runner obeys certain lines of a job's output, and ours repeats templates and their logs.

/** `::name::` at the start of a line, and `##[name]` or `##vso[name]` anywhere in it. */
const COMMAND_START = /^([^\S\n]*):(?=:[\w-]+(?: .*)?::)|#(?=#(?:vso)?\[)/gim;

/** The text with the first character of each command spelled out. JSON stays JSON, with the same value. */
export function withoutWorkflowCommands(text: string): string {
  return text.replace(COMMAND_START, (start, indent?: string) =>
    start === "#" ? "\\u0023" : `${indent}\\u003a`,
  );
}
