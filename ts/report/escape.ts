// Text that stays text in GitHub's Markdown.
//
// A backslash is not enough: GitHub looks for mentions, references and emoji in the rendered text, everywhere but
// in code. So every word that is not plainly a word goes in a code span.
import { visible } from "./words.js";

/** What our messages mark as code, or else a word between the punctuation that may stand around it. */
const PIECE = /(?<=^| )([("']{0,3})(`[^`]{1,200}`|\S+?)([)"',.:;?]{0,4})(?= |$)/g;
const PLAIN = /^(?:[\p{L}\p{N}]+(?:['-][\p{L}\p{N}]+)*|[+-]\d+|→|…)$/u;
/** GitHub links these to an issue, a commit or an advisory. */
const REFERENCE = /\b(?:(?:gh|ghsa|cve)-|[\da-f]{7,}\b)/i;

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

export function codeSpan(text: string): string {
  const ticks = "`".repeat(longestRun(text) + 1);
  const padding = ticks.length > 1 ? " " : "";
  return ticks + padding + visible(text) + padding + ticks;
}

/** One line, which may stand at the start of a paragraph. */
export function prose(text: string): string {
  const line = visible(text).replace(/\s+/g, " ").trim();
  const escaped = line.replace(PIECE, (piece, open: string, word: string, close: string) => {
    if (PLAIN.test(word) && !REFERENCE.test(word)) return piece;
    return open + codeSpan(/^`([^`]+)`$/.exec(word)?.[1] ?? word) + close;
  });
  // It would start a list.
  return escaped.replace(/^(\d+)([.)])/, "$1\\$2");
}

/** Only a run of backticks as long as the opening one closes a fence, so it is longer than any inside. */
export function fenced(code: string, language: string): string {
  const fence = "`".repeat(Math.max(3, longestRun(code) + 1));
  return `${fence}${language}\n${code}\n${fence}`;
}

/** For a line of HTML, in which no Markdown is read. */
export function htmlCode(text: string): string {
  return `<code>${visible(text).replace(/[&<>]/g, (it) => `&#${it.charCodeAt(0)};`)}</code>`;
}
