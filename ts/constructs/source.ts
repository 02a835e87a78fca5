// A version's source. Whatever of it the app holds or can read goes to the provider as one checked tar.
import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { packFiles } from "../core/contents.js";
import { type Draft, draftOf, placeholders } from "../core/drafts.js";
import {
  type Diagnostic,
  DiagnosticError,
  isError,
  packWithValues,
  readArchiveBase64,
  readFiles,
} from "../core/index.js";
import { ownFileIgnored } from "../core/own-file.js";
import { loadContents, type Source } from "../engine/sources.js";
import { isSet } from "./block.js";
import { type Input, type InputMap, isKnown, knownPart, Pending, type Text } from "./input.js";

const PATHS = ["directory", "archiveFile"];
const SOURCES = ["directory", "files", "archiveFile", "archiveBase64"];
/** The options that decide which files are the template. */
const CHOICES = ["subdirectory", "include", "exclude"];
const OPTIONS = [...CHOICES, "executable", "lineEndings"];
/** What stays wrong with a source whichever of its files are chosen. */
const FAULTS_OF_ANY_CHOICE = ["invalid-path", "secret-file"];
/** Coder's own limit, for as long as that of the props is a token. */
const LARGEST_UPLOAD = 4 << 20;

export interface Staged extends Draft {
  /** The prop that it came from. */
  readonly prop: string;
  readonly archive: Uint8Array;
  /** The archive's SHA-256, by which the provider knows that a plan was made for it. */
  readonly hash: string;
  /** False if a token decides which of its files are the template. */
  readonly isChosen: boolean;
}

interface Request {
  readonly prop: string;
  /** With placeholders for its tokens, and without the options that are tokens. */
  readonly source: Source;
  readonly placeholders: string[];
  /** False if a token decides which files are the template. All are staged then. */
  readonly isChosen: boolean;
}

interface Loaded {
  readonly staged?: Staged;
  readonly diagnostics: Diagnostic[];
}

/** The names of the source props that are set. */
export function sourcesOf(version: InputMap): string[] {
  return SOURCES.filter((name) => isSet(version, name));
}

/** The CDK asks for a resource's attributes several times in one synth. This reads the source once. */
export class VersionSource {
  #last: { request: Request; loaded: Loaded } | undefined;
  #staged: Staged | undefined;

  constructor(private readonly projectDirectory: string) {}

  get staged(): Staged | undefined {
    return this.#staged;
  }

  /** Takes the source out of the entry and stages it. The entry keeps what only the provider can apply. */
  take(version: InputMap, maxArchiveBytes: Input = null): Diagnostic[] {
    this.#staged = undefined;
    const [prop, ...others] = sourcesOf(version);
    if (!prop || others.length > 0) return [];
    const given = version.get(prop)!;
    const hasKnownOptions = isKnown([maxArchiveBytes, ...OPTIONS.map((name) => version.get(name) ?? null)]);
    if (given instanceof Pending || (PATHS.includes(prop) && !hasKnownOptions)) {
      // There is nothing to read until Terraform runs.
      if (typeof given === "string") version.set(prop, resolve(this.projectDirectory, given));
      return [];
    }

    const { files, tokens } =
      given instanceof Map ? withPlaceholders(given) : { tokens: new Map() as Tokens };
    const isFinal = hasKnownOptions && tokens.size === 0;
    const isChosen =
      CHOICES.every((name) => isKnown(version.get(name))) &&
      !(given instanceof Map && !isKnown([...given.keys()]));
    // Line ends are made once, when the tokens' text is there too.
    const applied = OPTIONS.filter(
      (name) => isKnown(version.get(name)) && (isFinal || name !== "lineEndings"),
    );
    const source: Source = {
      ...Object.fromEntries(applied.map((name) => [name, knownPart(version.get(name)) ?? undefined])),
      maxArchiveBytes: isKnown(maxArchiveBytes)
        ? ((maxArchiveBytes as number | null) ?? undefined)
        : LARGEST_UPLOAD,
      [prop]: files ?? given,
    };
    const { staged, diagnostics } = this.#read({ prop, source, placeholders: [...tokens.keys()], isChosen });
    this.#staged = staged;

    for (const name of [prop, ...(isFinal ? OPTIONS : isChosen ? ["subdirectory"] : [])])
      version.delete(name);
    if (files && !isFinal) version.set("tokens", tokens);
    return diagnostics;
  }

  #read(request: Request): Loaded {
    if (this.#last && isDeepStrictEqual(this.#last.request, request)) return this.#last.loaded;
    const { staged, diagnostics } = this.#load(request);
    const isProp = (name = "") => OPTIONS.includes(name.split(".")[0]!);
    const placed = diagnostics.map((it) => (isProp(it.attribute) ? it : { ...it, attribute: request.prop }));
    this.#last = { request, loaded: { staged, diagnostics: placed } };
    return this.#last.loaded;
  }

  #load({ prop, source, placeholders, isChosen }: Request): Loaded {
    try {
      const whole = isChosen ? undefined : readWhole(source);
      const read = whole?.contents ?? loadContents(source, { baseDirectory: this.projectDirectory });
      const draft = draftOf(read, placeholders);
      const diagnostics = [...draft.contents.diagnostics, ...ownFileIgnored(read)];
      if (diagnostics.some(isError)) return { diagnostics };
      const archive = whole?.archive ?? packWithValues(draft.contents);
      const hash = createHash("sha256").update(archive).digest("hex");
      return { diagnostics, staged: { ...draft, prop, archive, hash, isChosen } };
    } catch (error) {
      if (error instanceof DiagnosticError) return { diagnostics: [...error.diagnostics] };
      throw error;
    }
  }
}

/** An inline source as it was given, while it is unknown which of its files are the template. */
function readWhole({ files, archiveBase64 = "" }: Source): Pick<Staged, "archive" | "contents"> {
  const options = { include: ["*"], maxArchiveBytes: LARGEST_UPLOAD };
  const read = files ? readFiles(files, options) : readArchiveBase64(archiveBase64, options);
  const given = Object.entries(files ?? {}).map(([path, text]) => ({
    path,
    bytes: Buffer.from(text),
    executable: false,
    sha256: "",
  }));
  const archive = files ? packFiles(given) : Buffer.from(archiveBase64, "base64");
  const contents = {
    ...read,
    module: { ...read.module, variables: [], complete: false },
    diagnostics: read.diagnostics.filter(({ code }) => FAULTS_OF_ANY_CHOICE.includes(code)),
  };
  return { archive, contents };
}

type Tokens = Map<string, Pending>;

/** The files with a placeholder for each token, and the token of each placeholder. */
function withPlaceholders(given: InputMap): { files: Source["files"]; tokens: Tokens } {
  const entries = [...given] as [Text, Text | Uint8Array][];
  const literals = entries
    .flat()
    .flatMap((it): readonly unknown[] => (it instanceof Pending ? it.parts : [it]));
  const nth = isKnown(given)
    ? String
    : placeholders(literals.filter((it) => typeof it === "string" || it instanceof Uint8Array));
  const byExpression = new Map<string, string>();
  const mark = (terraform: string) => {
    if (!byExpression.has(terraform)) byExpression.set(terraform, nth(byExpression.size));
    return byExpression.get(terraform)!;
  };
  const write = <Known>(text: Known | Pending) =>
    text instanceof Pending
      ? text.parts.map((part) => (typeof part === "string" ? part : mark(part.terraform))).join("")
      : text;
  const files = Object.fromEntries(entries.map(([path, text]) => [write(path), write(text)]));
  const tokens = [...byExpression].map(
    ([terraform, key]) => [key, new Pending([{ terraform }], true)] as const,
  );
  return { files, tokens: new Map(tokens) };
}
