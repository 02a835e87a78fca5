// Risks over the history of coder/registry, whose tags are served on loopback. docs/benchmarks.md has the figures.
//
//   CODER_REGISTRY=CLONE node --import tsx bench/registry-study.ts templates|releases|additions
import { execFileSync } from "node:child_process";
import { unzipSync } from "fflate";
import compareReleases from "semver/functions/compare.js";
import { Registry } from "../tests/modules/registry.js";
import { type Contents, readFiles } from "../ts/core/index.js";
import { compare } from "../ts/core/snapshots.js";
import { moduleWarnings, RemoteModules } from "../ts/engine/modules/index.js";

type Files = Record<string, Uint8Array>;

interface Change {
  title: string;
  before: Contents;
  after: Contents;
}

interface Release {
  version: string;
  files: () => Files;
}

function git(...args: string[]): Buffer {
  return execFileSync("git", args, { cwd: process.env.CODER_REGISTRY, maxBuffer: Infinity, stdio: "pipe" });
}

const lines = (...args: string[]) =>
  git(...args)
    .toString()
    .split("\n")
    .filter(Boolean);

/** Empty if there is no such folder. */
function filesAt(revision: string, folder: string): Files {
  if (lines("ls-tree", revision, folder).length === 0) return {};
  const entries = Object.entries(unzipSync(git("archive", "--format=zip", "-0", `${revision}:${folder}`)));
  return Object.fromEntries(entries.filter(([path]) => !path.endsWith("/")));
}

/** By `namespace/name`, oldest first. */
function readReleases(): Map<string, Release[]> {
  const modules = new Map<string, Release[]>();
  for (const tag of lines("tag")) {
    const [, namespace, name, version] = /^release\/(.+)\/(.+)\/v(\d+\.\d+\.\d+)$/.exec(tag) ?? [];
    if (!version) continue;
    const release = { version, files: () => filesAt(tag, `registry/${namespace}/modules/${name}`) };
    modules.set(`${namespace}/${name}`, [...(modules.get(`${namespace}/${name}`) ?? []), release]);
  }
  for (const releases of modules.values()) releases.sort((a, b) => compareReleases(a.version, b.version));
  return modules;
}

/** Each template before and after each commit that edits it. */
function* templateChanges(): Iterable<Change> {
  for (const commit of lines("log", "--format=%h", "--no-merges", "--", "registry/*/templates/*")) {
    const paths = lines("diff-tree", "-r", "--name-only", "--no-commit-id", commit);
    for (const folder of new Set(
      paths.flatMap((it) => /^registry\/[^/]+\/templates\/[^/]+(?=\/)/.exec(it) ?? []),
    )) {
      const [before, after] = [filesAt(`${commit}^`, folder), filesAt(commit, folder)];
      if (!before["main.tf"] || !after["main.tf"]) continue;
      yield { title: `${commit} ${folder}`, before: readFiles(before), after: readFiles(after) };
    }
  }
}

/** A template that calls the release, with a variable of its own for each input that must be given. */
function caller(name: string, { version, files }: Release): Contents {
  const configuration = Object.entries(files()).filter(([path]) => /^[^/]+\.tf$/.test(path));
  const source = configuration.map(([, bytes]) => Buffer.from(bytes).toString()).join("\n");
  // The registry's modules are all formatted. To Coder, and so to the core, a null default is no default.
  const variables = [...source.matchAll(/^variable "(.+?)" \{(\}|.*?^\})/gms)];
  const required = variables
    .filter(([, , body]) => !/^ {2}default\s+=/m.test(body!))
    .map(([, input]) => input);
  const text = [
    ...required.map((input) => `variable "${input}" {}`),
    `module "${name.split("/")[1]}" {`,
    `source = "registry.coder.com/${name}/coder"`,
    `version = "${version}"`,
    ...required.map((input) => `${input} = var.${input}`),
    "}",
  ];
  return readFiles({ "main.tf": text.join("\n") });
}

function* releaseChanges(modules: Map<string, Release[]>): Iterable<Change> {
  for (const [name, releases] of modules) {
    const callers = releases.map((release) => caller(name, release));
    for (let at = 1; at < releases.length; at++) {
      const title = `${name} ${releases[at - 1]!.version} → ${releases[at]!.version}`;
      yield { title, before: callers[at - 1]!, after: callers[at]! };
    }
  }
}

/** Each module's newest release, added to a template that had none. */
function* additions(modules: Map<string, Release[]>): Iterable<Change> {
  for (const [name, releases] of modules) {
    yield { title: name, before: readFiles({ "main.tf": "" }), after: caller(name, releases.at(-1)!) };
  }
}

const STUDIES = { templates: templateChanges, releases: releaseChanges, additions };
const study = Object.entries(STUDIES).find(([name]) => name === process.argv[2])?.[1];
if (!study) throw new Error(`Name one of ${Object.keys(STUDIES).join(", ")}.`);
if (!process.env.CODER_REGISTRY) throw new Error("Set CODER_REGISTRY to a clone of coder/registry.");
const registry = await new Registry("registry.coder.com").listen();
try {
  const released = readReleases();
  for (const [name, releases] of released) {
    // Coder's own modules were first published under the namespace `modules`.
    for (const alias of new Set([name, name.replace(/^coder\//, "modules/")])) {
      for (const { version, files } of releases) registry.publish(`${alias}/coder`, version, files);
    }
  }
  // A few sources name other hosts. The proxy keeps those on loopback, where they fail.
  const proxy = { HTTPS_PROXY: registry.url, HTTP_PROXY: registry.url, GIT_ALLOW_PROTOCOL: "none" };
  const env = { PATH: process.env.PATH, CDKTF_CODER_CACHE: process.env.CDKTF_CODER_CACHE ?? registry.folder };
  const modules = new RemoteModules({ env: { ...env, ...proxy, ...registry.env() } });

  const counts: Record<string, number> = {};
  for (const change of study(released)) {
    const [before, after] = await Promise.all([
      modules.attach({ contents: change.before }),
      modules.attach({ contents: change.after }),
    ]);
    const { risks } = compare(before, after).diff;
    const worst = risks[0]?.outcome ?? "fine";
    counts[worst] = (counts[worst] ?? 0) + 1;
    console.log(`${worst} ${change.title}`);
    for (const { outcome, summary } of risks) console.log(`    ${outcome}: ${summary}`);
    for (const { summary } of [before, after].flatMap(moduleWarnings)) console.log(`    ${summary}`);
  }
  console.log(counts);
} finally {
  registry.close();
}
