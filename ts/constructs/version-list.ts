// A template's `versions`: from the entries that an app gives to the ones that the provider gets.
import { Token } from "cdktf";
import type { IConstruct } from "constructs";
import type { Diagnostic } from "../core/diagnostics.js";
import type { Strictness } from "../core/strictness.js";
import type { Input, InputMap } from "./input.js";
import { projectDirectory } from "./project.js";
import { errorFor, problem } from "./report.js";
import { toMilliseconds } from "./settings.js";
import { type Staged, VersionSource } from "./source.js";
import { checkSource } from "./source-checks.js";
import { stagedPath } from "./staging.js";
import type { TemplateVersionProps } from "./template-props.js";
import { forgetSynthesis, withStackAsFiles } from "./template-stack.js";
import { checkSecrets, checkVariables, encodeVariables } from "./variables.js";
import { contentsOf, type VersionContents } from "./version.js";

const isList = (value: unknown): value is TemplateVersionProps[] =>
  Array.isArray(value) && !Token.isUnresolved(value);

export class VersionList {
  /** As they were given. None if a token stands for the whole list. */
  readonly entries: TemplateVersionProps[] = [];
  /** With files in place of each stack. */
  #props: unknown;
  readonly #sources: VersionSource[] = [];
  /** As `refine` last left them. */
  #refined: Input[] = [];

  constructor(
    private readonly template: IConstruct,
    given: unknown,
  ) {
    this.#props = isList(given) ? [] : given;
    if (isList(given)) for (const entry of given) this.add(entry);
  }

  get props(): unknown {
    return this.#props;
  }

  get staged(): Staged[] {
    return this.#sources.flatMap(({ staged }) => staged ?? []);
  }

  /** Gives the entry's position. If `check` throws, the list is as it was. */
  add(entry: TemplateVersionProps, check?: () => unknown): number {
    const before = this.#props;
    const [earlier, index] = [before ?? [], this.entries.length];
    if (isList(earlier)) this.#props = [...earlier, withStackAsFiles(this.template, entry, index)];
    else this.#refuse("versions", "versions is a token, so no entry can be added", "Give it as an array.");
    try {
      check?.();
    } catch (error) {
      this.#props = before;
      throw error;
    }
    return this.entries.push(entry) - 1;
  }

  /** Stages the sources and encodes the values, in place. */
  refine(props: InputMap, strictness: Strictness[]): Diagnostic[] {
    const versions = props.get("versions");
    this.#refined = Array.isArray(versions) ? versions : [];
    const diagnostics: Diagnostic[] = [];
    const note = (index: number, found: Diagnostic[]) =>
      diagnostics.push(...found.map((it) => ({ ...it, attribute: `versions.${index}.${it.attribute}` })));
    this.#sources.length = this.#refined.length;
    const all = this.#refined.map((version, index) => {
      const source = (this.#sources[index] ??= new VersionSource(projectDirectory(this.template)));
      if (version instanceof Map) note(index, source.take(version, props.get("maxArchiveBytes")));
      return source.staged;
    });
    for (const [index, version] of this.#refined.entries()) {
      if (!(version instanceof Map)) continue;
      const [staged, test] = [all[index], version.get("test")];
      note(index, checkSecrets(this.template, version, staged));
      note(index, encodeVariables(version, staged));
      note(index, checkVariables(version, staged, all));
      note(index, checkSource(staged, version, strictness));
      if (test instanceof Map) toMilliseconds(test);
      if (staged) version.set("archiveFile", stagedPath(staged.hash)).set("stagedHash", staged.hash);
    }
    return diagnostics;
  }

  /** @param resolve Has the entries refined, with their tokens resolved. */
  contents(index: number, resolve: () => unknown): VersionContents {
    try {
      resolve();
    } finally {
      // The app may yet add to a template's stack.
      for (const { stack } of this.entries) if (stack) forgetSynthesis(stack);
    }
    const staged = this.#sources[index]?.staged;
    if (!staged?.isChosen) {
      const detail = "A token stands for its source, a file's path, or an option that chooses its files.";
      this.#refuse(`versions.${index}`, `only Terraform knows the contents of versions.${index}`, detail);
    }
    return contentsOf(staged, this.#refined[index] as InputMap);
  }

  #refuse(attribute: string, summary: string, detail: string): never {
    throw errorFor(this.template, [problem("invalid-prop", attribute, summary, detail)]);
  }
}
