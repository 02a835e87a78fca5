// The flags that give values to variables, for one template or many.
import type { Command } from "commander";
import { checkSharedValues, mayDeclare, type Mention } from "../../core/declarations.js";
import { type Contents, type Diagnostic, throwOnErrors } from "../../core/index.js";
import { readVariablesFile } from "../variables-file.js";
import { append, readPairs, UsageError } from "./values.js";

export interface ValueOptions {
  variable?: string[];
  variablesFile?: string[];
  resetVar?: string[];
}

/** What the flags give to one template. */
export interface OwnValues {
  tfVars: Record<string, string>;
  reset: string[];
  diagnostics: Diagnostic[];
}

export function withValueOptions(command: Command): Command {
  return command
    .option("--var, --variable <name=value>", "a variable's value (repeatable)", append)
    .option("--variables-file <file>", "a YAML file of `name: value` lines (repeatable)", append)
    .option("--reset-var <name>", "return a variable to its default, whoever set it (repeatable)", append);
}

/** The flags of a run, read once: a variables file may be a pipe. */
export class GivenValues {
  readonly #files;

  constructor(private readonly options: ValueOptions) {
    this.#files = (options.variablesFile ?? []).filter(Boolean).map(readVariablesFile);
  }

  /**
   * Gives each template the values that it declares. Throws if a flag names a variable that none does.
   *
   * @param templates Undefined for one that cannot be read, and so may declare any name.
   */
  shareAmong(templates: readonly (Contents | undefined)[]): OwnValues[] {
    const { variable, resetVar = [] } = this.options;
    const direct = readPairs("--variable", variable, (name) => templates.some((it) => declares(it, name)));
    const inFiles = this.#files.flatMap(({ values, places }) =>
      Object.keys(values).map((name): [string, Mention] => [name, { inFile: places[name]! }]),
    );
    const mentions = new Map<string, Mention>(inFiles);
    for (const name of Object.keys(direct)) mentions.set(name, "direct");
    for (const name of new Set(resetVar)) {
      if (mentions.has(name))
        throw new UsageError(`--reset-var names "${name}", which is also given a value`);
      mentions.set(name, "reset");
    }

    const modules = templates.map((it) => it?.module ?? null);
    const { ofRun, ofTemplates } = checkSharedValues([...mentions], modules);
    const common = [...this.#files.flatMap(({ warnings }) => warnings), ...ofRun];
    throwOnErrors(common);
    return templates.map((contents, at) => ({
      ...this.declaredBy(contents),
      diagnostics: [...common, ...ofTemplates[at]!],
    }));
  }

  /** Without any check, as for an earlier state of a template. */
  declaredBy(contents: Contents | undefined): OwnValues {
    const { variable, resetVar = [] } = this.options;
    const given = [...this.#files.map(({ values }) => values), readPairs("--variable", variable)];
    const pairs = given.flatMap((values) => Object.entries(values));
    return {
      tfVars: Object.fromEntries(pairs.filter(([name]) => declares(contents, name))),
      reset: resetVar.filter((name) => declares(contents, name)),
      diagnostics: [],
    };
  }
}

function declares(contents: Contents | undefined, name: string): boolean {
  return !contents || mayDeclare(contents.module, name);
}
