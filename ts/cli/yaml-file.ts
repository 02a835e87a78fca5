// A YAML file that a person wrote. No message quotes it, since it may hold secrets.
import { type Document, LineCounter, parseDocument, type ParseOptions, type SchemaOptions } from "yaml";
import { type Diagnostic, DiagnosticError, failure, formatBytes, type Location } from "../core/index.js";
import { isText } from "../core/text.js";
import { readArchiveFile } from "../engine/disk.js";
import { systemReason } from "../engine/sources.js";

export const QUOTE_IT = "Put single quotes around a value that holds punctuation.";

const FAULTS: Record<string, [summary: string, fix: string]> = {
  DUPLICATE_KEY: ["sets a name twice", "Remove one of the two."],
  MULTIPLE_DOCS: ["holds more than one YAML document", "Remove the `---` between them."],
  TAB_AS_INDENT: ["is indented with a tab", "YAML takes only spaces there."],
};

export type Slip = [line: RegExp, summary: string, fix: string];

/** Lines that are not YAML. They are looked for only in a file that is refused, since a long value may hold one. */
const SLIPS: Slip[] = [
  [/^```/m, "holds a Markdown fence", "Remove the lines of backticks."],
  [/^<{7} /m, "holds a merge conflict", "Keep one side, and remove the markers."],
  [/^ *\/\//m, "holds a // comment", "Start a comment with #."],
  [/^ *(- )?"?[\w-]*"?:?\u00a0/m, "holds a no-break space", "Type a plain space there."],
  [/^ *[\w-]+:\S/m, "has no space after a colon", "Write `name: value`."],
];

export interface YamlKind {
  /** What messages call such a file. */
  title: string;
  code: string;
  maxBytes: number;
  schema?: SchemaOptions & ParseOptions;
  /** Beside those of any file. */
  slips?: Slip[];
}

export class YamlFile {
  readonly document: Document.Parsed;
  readonly #text: string;
  readonly #lines = new LineCounter();

  /** Throws unless it is one well-formed document. */
  constructor(
    readonly path: string,
    private readonly kind: YamlKind,
  ) {
    this.#text = readText(path, kind).replace(/\r\n?/g, "\n");
    const options = { ...kind.schema, prettyErrors: false, lineCounter: this.#lines };
    this.document = parseDocument(this.#text, options);
    // A warning is a value that would be dropped, such as one that starts with `!`.
    const [fault] = [...this.document.errors, ...this.document.warnings];
    if (fault) throw this.malformed(...(FAULTS[fault.code] ?? ["is not valid YAML", QUOTE_IT]), fault.pos[0]);
  }

  lineOf(offset: number): number {
    return this.#lines.linePos(offset).line;
  }

  placeOf(offset?: number): Location {
    return { file: this.path, line: offset === undefined ? undefined : this.lineOf(offset) };
  }

  problem(summary: string, detail: string, offset?: number): Diagnostic {
    return { severity: "error", code: this.kind.code, summary, detail, location: this.placeOf(offset) };
  }

  /** `summary` goes on from the file's title. */
  refused(summary: string, detail: string, offset?: number): DiagnosticError {
    return new DiagnosticError([this.problem(`${this.kind.title} ${summary}`, detail, offset)]);
  }

  /** The error for a slip, if the file has one. It is the likely cause of whatever else is wrong. */
  slip(): DiagnosticError | undefined {
    const slip = [...SLIPS, ...(this.kind.slips ?? [])].find(([line]) => line.test(this.#text));
    return slip && this.refused(slip[1], slip[2], this.#text.search(slip[0]));
  }

  malformed(summary: string, detail: string, offset?: number): DiagnosticError {
    return this.slip() ?? this.refused(summary, detail, offset);
  }
}

function readText(path: string, { code, maxBytes }: YamlKind): string {
  const name = JSON.stringify(path);
  let bytes;
  try {
    bytes = readArchiveFile(path);
  } catch (error) {
    throw failure("unreadable", `Cannot read ${name}: ${systemReason(error)}`);
  }
  if (bytes.length > maxBytes) throw failure(code, `${name} exceeds the limit of ${formatBytes(maxBytes)}`);
  // UTF-16 with no byte order mark is valid UTF-8, with a NUL for every other byte.
  if (!isText(bytes)) throw failure(code, `${name} is not UTF-8 text`, "Save it as UTF-8.");
  return new TextDecoder().decode(bytes);
}
