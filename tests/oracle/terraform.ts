// What real Terraform does with a pair: it applies the old side and plans the new.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { block } from "../support/hcl.js";
import {
  cleanEnvironment,
  lastingScratch,
  ROOT,
  start,
  succeeded,
  writeFiles,
} from "../support/terraform.js";
import type { Pair, Side } from "./pairs.js";

export interface Answer {
  /** The summary of the plan's first error. */
  error?: string;
  /** The instances of `terraform_data`, which stands for a disk, that the plan deletes or replaces. */
  deleted: string[];
}

interface Message {
  type: string;
  diagnostic?: { severity: string; summary: string; range?: { filename: string } };
  change?: { action: string; resource: { addr: string; resource_type: string } };
}

const PROVIDERS = join(ROOT, ".tools/providers/plugins");

class Folder {
  readonly root = lastingScratch();
  readonly path = join(this.root, "work");

  run(...args: string[]) {
    return start("terraform", args, this.path, cleanEnvironment(this.root)).done;
  }

  /** Replaces the configuration, and keeps the state. */
  async load(files: Record<string, string>): Promise<void> {
    rmSync(this.path, { recursive: true, force: true });
    mkdirSync(this.path);
    writeFiles(this.path, files);
    writeFiles(this.path, {
      "backend.tf": block("terraform", block('backend "local"', 'path = "../state"')),
    });
    succeeded(await this.run("init", `-plugin-dir=${PROVIDERS}`, "-no-color"));
  }

  async apply(files: Record<string, string>): Promise<void> {
    await this.load(files);
    succeeded(await this.run("apply", "-auto-approve", "-no-color", "-parallelism=4"));
  }

  async plan(files: Record<string, string>) {
    await this.load(files);
    // None of these providers learns anything from a refresh.
    const result = await this.run("plan", "-json", "-refresh=false", "-parallelism=4");
    const messages = result.stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line) as Message] : []));
    const errors = messages.flatMap(({ diagnostic }) =>
      diagnostic?.severity === "error" ? [diagnostic] : [],
    );
    if (errors.length === 0) succeeded(result);
    const deleted = messages.flatMap(({ type, change }) =>
      type === "planned_change" &&
      change?.resource.resource_type === "terraform_data" &&
      ["delete", "replace"].includes(change.action)
        ? [change.resource.addr]
        : [],
    );
    return { errors, deleted: deleted.sort() };
  }

  /** Takes a module's resources out of the state. */
  forget(name: string): void {
    const state = JSON.parse(readFileSync(join(this.root, "state"), "utf8"));
    state.resources = state.resources.filter((it) => !`${it.module}.`.startsWith(`module.${name}.`));
    writeFileSync(join(this.root, "state"), JSON.stringify(state));
  }
}

async function inFolder<T>(work: (folder: Folder) => Promise<T>): Promise<T> {
  const folder = new Folder();
  try {
    return await work(folder);
  } finally {
    rmSync(folder.root, { recursive: true, force: true });
  }
}

/** As a root module, which is how Coder runs it. */
export function askAlone(pair: Pair): Promise<Answer> {
  const asRoot = ({ files, values }: Side) => ({ ...files, "terraform.tfvars.json": JSON.stringify(values) });
  return inFolder(async (folder) => {
    await folder.apply(asRoot(pair.old));
    const { errors, deleted } = await folder.plan(asRoot(pair.new));
    return errors[0] ? { error: errors[0].summary, deleted: [] } : { deleted };
  });
}

/** A provider block means something else in a child module. All else that is generated means the same. */
export function needsOwnRun(pair: Pair): boolean {
  return [pair.old, pair.new].some(({ files }) => /^provider "/m.test(files["main.tf"]!));
}

const nameOf = (pair: Pair) => `pair${pair.seed}`;

function asModules(pairs: Pair[], side: "old" | "new"): Record<string, string> {
  const all: Record<string, string> = {};
  for (const pair of pairs) {
    const [name, { files, values }] = [nameOf(pair), pair[side]];
    const inputs = Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    all[`${name}.tf`] = block(`module "${name}"`, `source = "./${name}"`, ...inputs);
    for (const [path, text] of Object.entries(files)) all[`${name}/${path}`] = text;
  }
  return all;
}

/** Each pair as a module of one root. One error hides the others' plans, so those that fail are taken out. */
export function askTogether(pairs: Pair[]): Promise<Map<Pair, Answer>> {
  return inFolder(async (folder) => {
    const answers = new Map<Pair, Answer>();
    await folder.apply(asModules(pairs, "old"));
    for (let left = pairs; left.length > 0; left = left.filter((it) => !answers.has(it))) {
      const { errors, deleted } = await folder.plan(asModules(left, "new"));
      const before = answers.size;
      for (const pair of left) {
        const prefix = `module.${nameOf(pair)}.`;
        const error = errors.find((it) => it.range?.filename.split(/[./]/)[0] === nameOf(pair));
        if (error) {
          answers.set(pair, { error: error.summary, deleted: [] });
          folder.forget(nameOf(pair));
        } else if (errors.length === 0) {
          const own = deleted.filter((it) => it.startsWith(prefix));
          answers.set(pair, { deleted: own.map((it) => it.slice(prefix.length)) });
        }
      }
      // No error says whose it is.
      if (answers.size === before) for (const pair of left) answers.set(pair, await askAlone(pair));
    }
    return answers;
  });
}
