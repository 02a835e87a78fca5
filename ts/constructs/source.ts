// A version's source: read and packed at synth when it is known, and else left to the provider.
import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Contents, type Diagnostic, DiagnosticError, isError, packWithValues } from "../core/index.js";
import { digestWithoutSecrets } from "../core/secrets.js";
import { loadContents, type Source } from "../engine/sources.js";
import { isSet } from "./block.js";
import {
  type Input,
  type InputMap,
  type Interpolation,
  isKnown,
  knownPart,
  mapValues,
  Pending,
  type Text,
} from "./input.js";
import { toHcl } from "./syntax.js";

const SOURCES = ["directory", "files", "archiveFile", "archiveBase64"];
const OPTIONS = ["subdirectory", "include", "exclude", "executable", "lineEndings"];
/** What stays wrong with `files` whatever the tokens in their contents turn out to be. */
const FAULTS_OF_PATHS = [
  "unsafe-path",
  "invalid-path",
  "path-collision",
  "no-terraform",
  "subdirectory-not-found",
  "invalid-pattern",
];

export interface Staged extends Pick<Contents, "module" | "values"> {
  /** The prop that it came from. */
  readonly prop: string;
  readonly archive: Uint8Array;
  /** A digest of `archive` less its secrets, by which the provider knows that a plan was made for it. */
  readonly hash: string;
}

interface Loaded {
  readonly source: Source;
  readonly staged?: Staged;
  readonly diagnostics: Diagnostic[];
}

/** The names of the source props that are set. */
export function sourcesOf(version: InputMap): string[] {
  return SOURCES.filter((name) => isSet(version, name));
}

/** The CDK asks for a resource's attributes several times in one synth. This reads the source once. */
export class VersionSource {
  #loaded: Loaded | undefined;
  #staged: Staged | undefined;

  constructor(private readonly projectDirectory: string) {}

  get staged(): Staged | undefined {
    return this.#staged;
  }

  /** Takes a known source out of the entry and stages it, or prepares the entry for the provider to read. */
  take(version: InputMap, maxArchiveBytes: Input = null): Diagnostic[] {
    const [prop, ...others] = sourcesOf(version);
    const given = [...SOURCES, ...OPTIONS].map((name) => [name, version.get(name) ?? null] as const);
    const input: InputMap = new Map(
      [...given, ["maxArchiveBytes", maxArchiveBytes] as const].filter(([, value]) => value !== null),
    );
    this.#staged = undefined;
    if (!prop || others.length > 0) return [];
    if (!isKnown(input)) {
      this.#passOn(version);
      const files = input.get("files");
      if (files instanceof Map)
        input.set(
          "files",
          mapValues(files, (text) => (isKnown(text) ? text : "")),
        );
      if (!isKnown(input)) return [];
      return this.#read(input, prop).diagnostics.filter(({ code }) => FAULTS_OF_PATHS.includes(code));
    }
    const { staged, diagnostics } = this.#read(input, prop);
    this.#staged = staged;
    for (const [name] of given) version.delete(name);
    return diagnostics;
  }

  #read(input: InputMap, prop: string): Loaded {
    const source = knownPart(input) as Source;
    if (this.#loaded && isDeepStrictEqual(this.#loaded.source, source)) return this.#loaded;
    const loaded = this.#load(source, prop);
    const isProp = (name = "") => OPTIONS.includes(name.split(".")[0]!);
    const diagnostics = loaded.diagnostics.map((each) =>
      isProp(each.attribute) ? each : { ...each, attribute: prop },
    );
    return (this.#loaded = { ...loaded, diagnostics });
  }

  #load(source: Source, prop: string): Loaded {
    try {
      const contents = loadContents(source, { baseDirectory: this.projectDirectory });
      const { diagnostics, module, values } = contents;
      if (diagnostics.some(isError)) return { source, diagnostics };
      const archive = packWithValues(contents);
      const hash = digestWithoutSecrets(contents) ?? createHash("sha256").update(archive).digest("hex");
      return { source, diagnostics, staged: { prop, archive, hash, module, values } };
    } catch (error) {
      if (error instanceof DiagnosticError) return { source, diagnostics: [...error.diagnostics] };
      throw error;
    }
  }

  #passOn(version: InputMap): void {
    for (const name of ["directory", "archiveFile"]) {
      const path = version.get(name);
      if (typeof path === "string") version.set(name, resolve(this.projectDirectory, path));
    }
    const files = version.get("files");
    if (!(files instanceof Map)) return;
    const text: InputMap = new Map();
    const encoded: InputMap = new Map();
    for (const [path, contents] of files as Map<Text, Text | Uint8Array>) {
      const parts = contents instanceof Pending ? contents.parts : [contents];
      if (parts.every(survivesAsText)) text.set(path, contents);
      else encoded.set(path, new Pending(parts.flatMap((part) => [",", toBase64(part)]).slice(1), true));
    }
    version.set("files", text.size > 0 ? text : null).set("filesBase64", encoded.size > 0 ? encoded : null);
  }
}

type Part = string | Uint8Array | Interpolation;

/** Terraform brings every string to Unicode's form NFC, also across the edge of an interpolation. */
function survivesAsText(part: Part): boolean {
  return typeof part === "string" ? part === part.normalize() && !/^\p{M}/u.test(part) : "terraform" in part;
}

function toBase64(part: Part): string | Interpolation {
  if (typeof part === "string" || !("terraform" in part)) return Buffer.from(part).toString("base64");
  return { terraform: `\${base64encode(${toHcl(new Pending([part], true))})}` };
}
