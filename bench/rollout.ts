// Rolling a version out to many workspaces, and reporting on a fleet.
import { join } from "node:path";
import { type Sandbox, type SandboxOptions, startSandbox } from "../ts/sandbox/index.js";
import { atMost, type Figure, race, ratio } from "./measure.js";
import { cli, type Environment, loginTo, peakMegabytes } from "./project.js";
import { write } from "./templates.js";

const [WORKSPACES, PARALLEL, BUILD_MS, TEMPLATES] = [2000, 50, 2000, 60];
const REGIONS = ["eu", "us", "asia"];

function source(label: string, regions = REGIONS) {
  const options = regions.map((it) => `  option {\n    name  = "${it}"\n    value = "${it}"\n  }\n`);
  const text = `# ${label}
data "coder_parameter" "region" {
  name    = "region"
  default = "eu"
${options.join("")}}
data "coder_parameter" "repository" {
  name    = "repository"
  default = ""
}
resource "terraform_data" "disk" {
  triggers_replace = data.coder_parameter.region.value
}
`;
  return { "main.tf": text };
}

function addStopped(sandbox: Sandbox, versionId: string, at: number): void {
  const values = { region: REGIONS[at % REGIONS.length]!, repository: `r${at}` };
  sandbox.addWorkspace(versionId, { values, isStopped: true });
}

/** Rolls a second version out to stopped workspaces that each have other values, within Coder's rate limits. */
async function rollOut(scratch: string, count: number, options: SandboxOptions) {
  const sandbox = await startSandbox(options);
  const login = { ...loginTo(sandbox), CODER_SESSION_TOKEN: sandbox.tokens.owner };
  const run = (args: string[], env: Environment = {}) => cli(args, scratch, { ...login, ...env });
  try {
    for (const label of ["first", "second"]) {
      write(join(scratch, "t"), source(label));
      await run(["push", "big", "-d", "t"]);
    }
    const [first, second] = sandbox.state.versions.values();
    for (let at = 0; at < count; at++) addStopped(sandbox, first!.id, at);
    const start = performance.now();
    const megabytes = await peakMegabytes(scratch, (env) =>
      run(["rollout", "big", `--parallel=${PARALLEL}`], env),
    );
    const ms = performance.now() - start;
    if ([...sandbox.state.workspaces].some(({ builds }) => builds[0].version !== second))
      throw new Error("The rollout has left a workspace behind");
    return { ms, megabytes, refused: sandbox.requests.filter(({ status }) => status === 429).length };
  } finally {
    await sandbox.close();
  }
}

export async function* rollout(scratch: string): AsyncIterable<Figure> {
  const { ms, megabytes, refused } = await rollOut(scratch, WORKSPACES, { buildMs: BUILD_MS, latencyMs: 30 });
  // The first wave is one workspace with three builds, and the second is a tenth of them all.
  const rounds = 3 + Math.ceil((WORKSPACES * 0.1) / PARALLEL) + Math.ceil((WORKSPACES * 0.9 - 1) / PARALLEL);
  const what = `Rollout to 2,000 workspaces, ${PARALLEL} builds of ${BUILD_MS / 1000} s at a time`;
  yield ratio(what, ms, rounds * BUILD_MS, "the builds alone", 1.2);
  yield atMost("Its memory", megabytes, 200, "MB");
  yield atMost("Its requests over Coder's rate limit", refused, 0, "requests");

  const small = await rollOut(scratch, WORKSPACES, { buildMs: 0 });
  const large = await rollOut(scratch, 10 * WORKSPACES, { buildMs: 0 });
  yield ratio("Rollout to 20,000 workspaces whose builds take no time", large.ms, small.ms, "to 2,000", 10);
  yield atMost("Its memory, as a multiple of that for 2,000", large.megabytes / small.megabytes, 10, "times");
}

/** Publishes two versions of each of 60 templates, and spreads 2,000 workspaces over them all. */
export async function populate(sandbox: Sandbox, scratch: string): Promise<void> {
  for (const [label, regions] of [
    ["first", REGIONS],
    ["second", REGIONS.slice(0, 2)],
  ] as const) {
    for (let at = 0; at < TEMPLATES; at++) {
      write(join(scratch, "all", `t${at}`), source(`${label} ${at}`, [...regions]));
    }
    await cli(["push", "--all", "all"], scratch, loginTo(sandbox));
  }
  const ids = [...sandbox.state.versions.keys()];
  for (let at = 0; at < WORKSPACES; at++) addStopped(sandbox, ids[Math.floor(at / 3) % ids.length]!, at);
}

export async function* status(scratch: string): AsyncIterable<Figure> {
  const sandbox = await startSandbox({ rateLimits: false, buildMs: 0, latencyMs: 30 });
  const run = (args: string[]) => cli(args, scratch, loginTo(sandbox));
  try {
    await populate(sandbox, scratch);
    const what = "Status of 60 templates and 2,000 workspaces, half of them outdated";
    yield atMost(what, (await race(3, { it: () => run(["status", "--json"]) })).it / 1000, 10, "s");
  } finally {
    await sandbox.close();
  }
}
