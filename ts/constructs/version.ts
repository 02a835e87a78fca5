// An entry of `versions`, as an app and its tests see it.
import type { TerraformResource } from "cdktf";
import { receivedValues } from "../core/declarations.js";
import { fillIn } from "../core/drafts.js";
import { show } from "../core/secrets.js";
import { isText } from "../core/text.js";
import { type InputMap, Pending } from "./input.js";
import type { Staged } from "./source.js";
import { snapshotOf } from "./source-checks.js";
import { asWritten } from "./syntax.js";
import type { VariableValue } from "./template-props.js";
import { entriesOf, hasUnknownNames } from "./variables.js";

/** Tokens for what an entry of `versions` has published. */
export interface TemplateVersionAttributes {
  /** The version's id. */
  readonly id: string;
  /** The version's name, given or generated. */
  readonly name: string;
  /** The hash of its files, which is the same from every kind of source. */
  readonly contentHash: string;
  /** Each file's mode and SHA-256, by path. Read one with `Fn.lookup`. */
  readonly manifest: Record<string, string>;
}

/** An entry of `versions`. It has the {@link TemplateVersionAttributes} too. */
export interface TemplateVersion extends TemplateVersionAttributes {
  /** What it would publish, for a unit test or an Aspect. It throws if a token decides which files those are. */
  readonly contents: VersionContents;
}

/** A version's files and values, with no secret. A token reads as in the synth output, such as `${var.image}`. */
export interface VersionContents {
  /** The files that are uploaded, by path: text as a string, and else bytes. A secret in them reads `(sensitive)`. */
  readonly files: Readonly<Record<string, string | Uint8Array>>;
  /**
   * Each variable's value in its declared type, from `tfVars`, a tfvars file or its default. One with no type is
   * a string, as Coder passes it. Those that are sensitive, unset or unknown are absent.
   */
  readonly values: Readonly<Record<string, VariableValue>>;
}

/** Nothing is worked out until it is read, since asking for the logical id would fix that for good. */
export function versionOf(
  template: TerraformResource,
  index: number,
  readContents: () => VersionContents,
): TemplateVersion {
  const version = {
    get id() {
      return template.getStringAttribute(`versions[${index}].id`);
    },
    get name() {
      return template.getStringAttribute(`versions[${index}].name`);
    },
    get contentHash() {
      return template.getStringAttribute(`versions[${index}].content_hash`);
    },
    get manifest() {
      return template.getStringMapAttribute(`versions[${index}].manifest`);
    },
    get contents() {
      return readContents();
    },
  };
  // An output of the whole version has its attributes, and not its files.
  return Object.defineProperty(version, "contents", { enumerable: false });
}

/** @param entry Its props, once the source is staged and the values are encoded. */
export function contentsOf(staged: Staged, entry: InputMap): VersionContents {
  const snapshot = snapshotOf(staged, entry);
  const written = (prop: string) =>
    entriesOf(entry, prop).flatMap(([name, value]) =>
      typeof name === "string" && value instanceof Pending ? [[name, asWritten(value)] as const] : [],
    );
  const tokens = Object.fromEntries(written("tokens"));
  const files = show(snapshot).contents.files.map(({ path, bytes }) => {
    const filled = fillIn(bytes, tokens);
    return [path, isText(filled) ? filled.toString() : new Uint8Array(filled)] as const;
  });

  const maySetAny = staged.hasUnknownValues || hasUnknownNames(entry);
  const values = receivedValues(snapshot)
    .filter(([name]) => !maySetAny || Object.hasOwn(snapshot.given, name))
    .filter(([, json]) => !Object.keys(tokens).some((placeholder) => json.includes(placeholder)))
    .map(([name, json]) => [name, JSON.parse(json) as VariableValue] as const);
  return { files: Object.fromEntries(files), values: Object.fromEntries([...values, ...written("tfVars")]) };
}
