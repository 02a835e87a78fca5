// --variables-file: YAML, as `coder templates push` reads it, and with lists and maps. A scalar is the text that was typed.
import { LineCounter, isMap, isScalar, parseDocument, type ScalarTag } from "yaml";
import {
  type Diagnostic,
  DiagnosticError,
  encodeValue,
  failure,
  formatBytes,
  type JsonValue,
  type Location,
} from "../core/index.js";
import { readArchiveFile } from "../engine/disk.js";
import { systemReason } from "../engine/sources.js";

const MAX_BYTES = 1024 * 1024;
const CODE = "invalid-variables-file";
const NAME = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u;
const QUOTE_IT = "Put single quotes around a value that holds punctuation.";

// The parser's own messages quote the file, which may hold secrets.
const FAULTS: Record<string, [summary: string, fix: string]> = {
  DUPLICATE_KEY: ["sets a name twice", "Remove one of the two."],
  MULTIPLE_DOCS: ["holds more than one YAML document", "Remove the `---` between them."],
  TAB_AS_INDENT: ["is indented with a tab", "YAML takes only spaces there."],
};

/** Lines that are not YAML. They are looked for only in a file that is refused, since a long value may hold one. */
const SLIPS: [line: RegExp, summary: string, fix: string][] = [
  [/^```/m, "holds a Markdown fence", "Remove the lines of backticks."],
  [/^ *\/\//m, "holds a // comment", "Start a comment with #."],
  [/^ *"?[\w-]*"?:?\u00a0/m, "holds a no-break space", "Type a plain space there."],
  [
    /^[\w-]+ *=/m,
    "is written as name = value",
    "Write `name: value`. A tfvars file belongs in the template's folder.",
  ],
  [/^[\w-]+:\S/m, "has no space after a colon", "Write `name: value`."],
];

/** In a list or a map, these keep their type. Any other number would not be written back as it was typed. */
const EXACT_SCALARS: ScalarTag[] = [
  {
    tag: "tag:yaml.org,2002:bool",
    default: true,
    test: /^(true|false)$/,
    resolve: (text) => text === "true",
  },
  {
    tag: "tag:yaml.org,2002:float",
    default: true,
    test: /^(?!-0$)-?(0|[1-9]\d{0,8})(\.\d{0,5}[1-9])?$/,
    resolve: (text) => Number(text),
  },
];
/** An alias may stand inside what it names. */
const DEEPEST = 64;

function toJson(value: unknown, depth = 0): JsonValue {
  if (depth > DEEPEST)
    throw failure(CODE, `the variables file nests deeper than the limit of ${DEEPEST} levels`);
  if (Array.isArray(value)) return value.map((item) => toJson(item, depth + 1));
  if (!(value instanceof Map)) return value as JsonValue;
  if ([...value.keys()].some((key) => typeof key === "object"))
    throw failure(CODE, "the variables file has a key that is empty, a list or a map", QUOTE_IT);
  return Object.fromEntries([...value].map(([key, item]) => [String(key), toJson(item, depth + 1)]));
}

function readText(file: string): string {
  let bytes;
  try {
    bytes = readArchiveFile(file);
  } catch (error) {
    throw failure("unreadable", `Cannot read ${JSON.stringify(file)}: ${systemReason(error)}`);
  }
  if (bytes.length > MAX_BYTES)
    throw failure(CODE, `${JSON.stringify(file)} exceeds the limit of ${formatBytes(MAX_BYTES)}`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw failure(CODE, `${JSON.stringify(file)} is not UTF-8 text`, "Save it as UTF-8.");
  }
}

export interface VariablesFile {
  values: Record<string, string>;
  /** Where each value is set. */
  places: Record<string, Location>;
  warnings: Diagnostic[];
}

export function readVariablesFile(file: string): VariablesFile {
  const lineCounter = new LineCounter();
  const text = readText(file).replace(/\r\n?/g, "\n");
  const document = parseDocument(text, {
    schema: "failsafe",
    customTags: ["null", ...EXACT_SCALARS],
    merge: true,
    prettyErrors: false,
    lineCounter,
  });
  const placeOf = (offset?: number): Location => ({
    file,
    line: offset === undefined ? undefined : lineCounter.linePos(offset).line,
  });
  const problem = (summary: string, detail: string, offset?: number): Diagnostic => ({
    severity: "error",
    code: CODE,
    summary,
    detail,
    location: placeOf(offset),
  });
  const refuse = (summary: string, detail: string, offset?: number) =>
    new DiagnosticError([problem(`the variables file ${summary}`, detail, offset)]);
  const malformed = (...otherwise: Parameters<typeof refuse>) => {
    const slip = SLIPS.find(([line]) => line.test(text));
    return slip ? refuse(slip[1], slip[2], text.search(slip[0])) : refuse(...otherwise);
  };

  // A warning is a value that would be dropped, such as one that starts with `!`.
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw malformed(...(FAULTS[fault.code] ?? ["is not valid YAML", QUOTE_IT]), fault.pos[0]);
  let data: unknown;
  try {
    data = document.toJS({ mapAsMap: true }) ?? new Map();
  } catch {
    throw refuse("has an alias that cannot be followed", "Quote a value that starts with `*`.");
  }
  const form = "Write it as YAML, one `name: value` a line.";
  if (!(data instanceof Map)) throw malformed("does not map names to values", form);

  const { contents } = document;
  const keys = isMap(contents) ? contents.items.map(({ key }) => key) : [];
  const offsets = new Map(keys.flatMap((key) => (isScalar(key) ? [[key.value, key.range[0]] as const] : [])));
  const offsetOf = (name: unknown) => offsets.get(name);
  const warnings: Diagnostic[] = [];
  const warn = (...about: Parameters<typeof problem>) =>
    warnings.push({ ...problem(...about), severity: "warning", code: "empty-value" });
  if (data.size === 0) warn("the variables file sets nothing", "Check the step that writes it.");
  const pairs = [...(data as Map<unknown, unknown>)].map(([name, value]): [string, string] => {
    if (typeof name !== "string" || !NAME.test(name))
      throw malformed("has a key that is no variable's name", form, offsetOf(name));
    if (value !== null) return [name, encodeValue(toJson(value))];
    warn(`"${name}" is set to the empty string`, `Write "" to mean that. ${QUOTE_IT}`, offsetOf(name));
    return [name, ""];
  });
  const places = pairs.map(([name]) => [name, placeOf(offsetOf(name))] as const);
  return { values: Object.fromEntries(pairs), places: Object.fromEntries(places), warnings };
}
