// Synth, plan and apply, through real Terraform against the stand-in.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { type Sandbox, startSandbox } from "../ts/sandbox/index.js";
import { RateLimit } from "../ts/sandbox/rate-limit.js";
import { atMost, type Figure, median, race, ratio } from "./measure.js";
import { idleCopyOf, officialTemplates, randomIds } from "./peers.js";
import { loginTo, Project } from "./project.js";

const COUNT = 200;
const ROUND_TRIP_MS = 30;
const FLOOR = "Floor: a provider in Node with our schema, which does nothing";

export async function* synth(scratch: string): AsyncIterable<Figure> {
  const [many, few] = [
    new Project(join(scratch, "many"), "t", COUNT),
    new Project(join(scratch, "few"), "t", COUNT / 10),
  ];
  const times = await race(7, {
    many: () => many.synth(),
    few: () => few.synth(),
    baseline: () => many.synth({ BASELINE: "1" }),
  });
  yield atMost(
    "Synth, 200 templates of 15 KB, beyond 200 bare resources",
    (times.many - times.baseline) / 1000,
    1,
    "s",
  );
  yield ratio("Synth, ten times the templates (200)", times.many, times.few, "a tenth", 12);
}

async function requestsOf(sandbox: Sandbox, work: () => Promise<unknown>): Promise<Sandbox["requests"]> {
  sandbox.requests.length = 0;
  await work();
  return [...sandbox.requests];
}

async function* requestCounts(
  sandbox: Sandbox,
  project: Project,
  what: string,
  limit: number,
): AsyncIterable<Figure> {
  const requests = await requestsOf(sandbox, () => project.plan());
  const own = requests.filter(({ path }) => !/\/(buildinfo|entitlements)$/.test(path));
  const transfers = requests.filter(({ path }) => path.includes("/files")).length;
  const each = own.length / project.names.length;
  yield {
    what,
    measured: `${each} a template and ${requests.length - own.length} a run; ${transfers} uploads or downloads`,
    target: `at most ${limit} a template; none`,
    met: each <= limit && transfers === 0,
  };
}

async function* smallPlan(scratch: string, latencyMs: number): AsyncIterable<Figure> {
  const sandbox = await startSandbox({ rateLimits: false, buildMs: 0, latencyMs });
  try {
    const one = await (await new Project(join(scratch, "one"), "one", 1, loginTo(sandbox)).synth()).deploy();
    const id = await randomIds(join(scratch, "id"), 1);
    const idle = await idleCopyOf(one);
    const times = await race(15, {
      ours: () => one.plan(),
      random: () => id.plan(),
      idle: () => idle.plan(),
    });
    const what = `Plan with no changes, 1 template, ${latencyMs} ms round trip`;
    yield ratio(what, times.ours, times.random, "`random_id`", 2);
    yield ratio(FLOOR, times.idle, times.random, "`random_id`");
  } finally {
    await sandbox.close();
  }
}

export async function* plans(scratch: string): AsyncIterable<Figure> {
  for (const latencyMs of [0, ROUND_TRIP_MS])
    yield* smallPlan(join(scratch, `small-${latencyMs}`), latencyMs);

  const sandbox = await startSandbox({ rateLimits: false, buildMs: 300, latencyMs: ROUND_TRIP_MS });
  const project = (name: string, count: number, env = {}) =>
    new Project(join(scratch, name), name, count, loginTo(sandbox)).synth(env);
  try {
    const many = await project("many", COUNT);
    await many.terraform(["init"]);
    const deploying = await many.peakMegabytes((env) => many.terraform(["apply", "-auto-approve"], env));
    yield atMost("Provider memory, first deploy of 200 templates", deploying, 250, "MB");
    yield atMost(
      "Provider memory, plan of 200 templates",
      await many.peakMegabytes((env) => many.plan(env)),
      250,
      "MB",
    );

    const few = await (await project("few", COUNT / 10)).deploy();
    const binary = process.env.CODERD_PROVIDER;
    const peer = await (binary
      ? officialTemplates(join(scratch, "peer"), binary, many)
      : randomIds(join(scratch, "peer"), COUNT));
    const idle = await idleCopyOf(many);
    const times = await race(5, {
      many: () => many.plan(),
      few: () => few.plan(),
      peer: () => peer.plan(),
      idle: () => idle.plan(),
    });
    const [peerName, limit] = binary ? ["coderd", 1] : ["`random_id`", 2];
    yield ratio("Plan with no changes, 200 templates", times.many, times.peer, peerName, limit);
    yield ratio(FLOOR, times.idle, times.peer, peerName);
    yield ratio("Plan, ten times the templates (200)", times.many, times.few, "a tenth", 12);
    yield* requestCounts(sandbox, many, "Requests of that plan", 2);
    yield* requestCounts(
      sandbox,
      await (await project("acl", COUNT / 10, { ACL: "1" })).deploy(),
      "Requests with an ACL",
      3,
    );
    yield* edits(sandbox, many);
  } finally {
    await sandbox.close();
  }
}

async function* edits(sandbox: Sandbox, project: Project): AsyncIterable<Figure> {
  const lags = [];
  const counts = new Set<string>();
  for (const name of project.names.slice(0, 5)) {
    appendFileSync(join(project.folderOf(name), "main.tf"), "# edited\n");
    await project.synth();
    const requests = await requestsOf(sandbox, () => project.terraform(["apply", "-auto-approve"]));
    lags.push(Date.now() - Date.parse([...sandbox.state.versions.values()].at(-1)?.job.completedAt ?? ""));
    const posts = (end: string) =>
      requests.filter(({ method, path }) => method === "POST" && path.endsWith(end)).length;
    counts.add(`${posts("/files")} upload, ${posts("/templateversions")} build`);
  }
  const [measured, target] = [[...counts].join("; "), "1 upload, 1 build"];
  yield { what: "Edit one of 200 templates", measured, target, met: measured === target };
  yield atMost("From that build's end to Terraform's exit", median(lags) / 1000, 0.5, "s");
}

export async function* largePlan(scratch: string): AsyncIterable<Figure> {
  const sandbox = await startSandbox({ rateLimits: false, buildMs: 0, latencyMs: ROUND_TRIP_MS });
  const deployed = async (name: string, count: number) =>
    (await new Project(join(scratch, name), name, count, loginTo(sandbox)).synth()).deploy();
  try {
    const [many, few] = [await deployed("many", 1000), await deployed("few", 100)];
    yield atMost(
      "Provider memory, plan of 1,000 templates",
      await many.peakMegabytes((env) => many.plan(env)),
      250,
      "MB",
    );
    const times = await race(1, { many: () => many.plan(), few: () => few.plan() });
    yield ratio("Plan, ten times the templates (1,000)", times.many, times.few, "a tenth", 12);
  } finally {
    await sandbox.close();
  }
}

/** Runs under Coder's real limit, so it takes about five minutes. */
export async function* firstDeploy(scratch: string): AsyncIterable<Figure> {
  const sandbox = await startSandbox({ latencyMs: ROUND_TRIP_MS });
  try {
    const project = await new Project(scratch, "t", 60, loginTo(sandbox)).synth();
    await project.terraform(["init"]);
    const start = Date.now();
    await project.terraform(["apply", "-auto-approve"]);
    const took = Date.now() - start;

    // A client that sends each upload in the first millisecond in which it would be accepted.
    const limit = new RateLimit(12, 60_000);
    let moment = start;
    for (let accepted = 0; accepted < project.names.length; moment++)
      accepted += Number(limit.take("", moment).allowed);
    yield ratio("First deploy, 60 distinct templates", took, moment - start, "the upload limit allows", 1.15);
  } finally {
    await sandbox.close();
  }
}
