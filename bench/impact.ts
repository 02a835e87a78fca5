// Risks between two sources, and their impact on many workspaces.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { diff, readFiles } from "../ts/core/index.js";
import { connect, disconnect, requireTemplate } from "../ts/engine/deployment.js";
import { Gate } from "../ts/engine/gate/index.js";
import { Observation, viewOf } from "../ts/engine/observation.js";
import { loadContents } from "../ts/engine/sources.js";
import { listWorkspaces } from "../ts/engine/workspaces/listing.js";
import { type Sandbox, startSandbox } from "../ts/sandbox/index.js";
import { atMost, type Figure, race, ratio } from "./measure.js";
import { cli, loginTo, peakMegabytes } from "./project.js";
import { type Files, template, write } from "./templates.js";

const [WORKSPACES, VERSIONS] = [2000, 20];

function withParameters(seed: string, largest: number, disk = "disk"): Files {
  const files = template("impact");
  const more = `
data "coder_parameter" "size" {
  name    = "size"
  type    = "number"
  default = 10
  mutable = true
  validation {
    max = ${largest}
  }
}
data "coder_parameter" "repository" {
  name    = "repository"
  default = ""
}
resource "terraform_data" "${disk}" {}
`;
  return { ...files, "more.tf": more, "README.md": seed };
}

/** A stand-in with the template `big`, whose workspaces each have other values. */
async function startFleet(scratch: string): Promise<Sandbox> {
  const sandbox = await startSandbox({ rateLimits: false, buildMs: 0, latencyMs: 30 });
  for (let version = 0; version < VERSIONS; version++) {
    write(join(scratch, "t"), withParameters(String(version), 100));
    await cli(["push", "big", "-d", "t"], scratch, loginTo(sandbox));
  }
  const ids = [...sandbox.state.versions.keys()];
  for (let at = 0; at < WORKSPACES; at++)
    sandbox.addWorkspace(ids[at % VERSIONS]!, { values: { size: String(at % 97), repository: `r${at}` } });
  return sandbox;
}

export async function* impact(scratch: string): AsyncIterable<Figure> {
  const sandbox = await startFleet(scratch);
  const run = (args: string[], env = {}) =>
    cli([...args, "big", "-d", "t"], scratch, { ...loginTo(sandbox), ...env });
  try {
    write(join(scratch, "t"), withParameters("next", 50));
    const what = "Impact on 2,000 workspaces over 20 versions, each with other values";
    yield atMost(what, (await race(3, { it: () => run(["impact"]) })).it / 1000, 10, "s");
    yield atMost("Its memory", await peakMegabytes(scratch, (env) => run(["impact"], env)), 250, "MB");

    write(join(scratch, "t"), withParameters("next", 100, "home"));
    sandbox.requests.length = 0;
    await run(["impact"]);
    const each = sandbox.requests.filter(({ path }) => path.includes("/workspacebuilds/")).length;
    yield atMost("Requests for single workspaces, when no risk depends on values", each, 0, "requests");
  } finally {
    await sandbox.close();
  }
}

/** The read that a plan makes, beside the one that is made again just before the activation. */
export async function* gate(scratch: string): AsyncIterable<Figure> {
  const sandbox = await startFleet(scratch);
  const login = { url: sandbox.url, token: sandbox.token };
  const deployment = await connect(login, { report: () => {}, signal: new AbortController().signal });
  try {
    const found = await requireTemplate(deployment, "big");
    const template = viewOf(found);
    const list = () => listWorkspaces(deployment, { ...template, name: found.name });
    const readTwice = (files: Files) => {
      const question = { template, target: { source: { snapshot: { contents: readFiles(files) } } } };
      let gate: Gate;
      return race(3, {
        first: () => {
          gate = new Gate(deployment, new Observation(deployment, template.id));
          return gate.measure({ ...question, stakes: "planned" });
        },
        fresh: () => gate.measureAfresh(question),
        list,
      });
    };

    const { first, fresh, list: listing } = await readTwice(withParameters("next", 50));
    yield ratio("The gate's fresh read of 2,000 unchanged workspaces", fresh, first, "its first read", 0.2);
    yield ratio(
      "Floor: Coder's list of them, which has no filter for changes",
      listing,
      first,
      "the first read",
    );
    const plain = await readTwice(withParameters("next", 100));
    yield ratio("The fresh read when no risk depends on values", plain.fresh, plain.first, "its first read");
  } finally {
    await disconnect(deployment);
    await sandbox.close();
  }
}

/** For each template of a clone of coder/registry, or else for a made-up one, the risks of an added parameter. */
export async function* risks(): AsyncIterable<Figure> {
  const root = process.env.CODER_REGISTRY && join(process.env.CODER_REGISTRY, "registry");
  const inside = (folder: string) =>
    existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const folders = root ? inside(root).flatMap((it) => inside(join(it, "templates"))) : [];
  const sources = folders
    .filter((it) => existsSync(join(it, "main.tf")))
    .map((directory) => loadContents({ directory }, { baseDirectory: "." }));

  let slowest = 0;
  for (const before of root ? sources : [readFiles(withParameters("", 100))]) {
    const files = Object.fromEntries(before.files.map(({ path, bytes }) => [path, bytes]));
    const after = readFiles({
      ...files,
      "added.tf": 'data "coder_parameter" "added" {\n  name = "added"\n}\n',
    });
    slowest = Math.max(slowest, (await race(5, { it: () => diff(before, after) })).it);
  }
  yield atMost(
    root ? `Risks, the slowest of ${sources.length} registry templates` : "Risks, a made-up template",
    slowest,
    100,
    "ms",
  );

  for (const [what, source, count] of [
    ["resources in a chain", chain, 200],
    ["parameters in a disk's name", namedByParameters, 30],
  ] as const) {
    const comparison = (size: number) => {
      const [before, after] = ["a", "b"].map((seed) => readFiles({ "main.tf": source(size, seed) }));
      return () => diff(before!, after!);
    };
    const { few, many } = await race(5, { few: comparison(count), many: comparison(10 * count) });
    yield atMost(`Risks, the cost of ten times the ${what}`, many / few, 12, "times");
  }
}

function repeated(count: number, text: (at: number) => string): string {
  return Array.from({ length: count }, (_, at) => text(at)).join("");
}

function chain(count: number, seed: string): string {
  const trigger = (at: number) => (at === 0 ? `"${seed}"` : `terraform_data.r${at - 1}.id`);
  return repeated(
    count,
    (at) => `resource "terraform_data" "r${at}" { triggers_replace = ${trigger(at)} }\n`,
  );
}

function namedByParameters(count: number, seed: string): string {
  const parameters = repeated(count, (at) => `data "coder_parameter" "p${at}" { name = "p${at}" }\n`);
  const name = repeated(count, (at) => `-\${data.coder_parameter.p${at}.value}`);
  return `${parameters}resource "docker_volume" "home" { name = "${seed}${name}" }\n`;
}
