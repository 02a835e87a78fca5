// The command line: many templates, a test's overhead, and a push beside Coder's own.
import { randomBytes } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CoderClient, type Template } from "../ts/client/index.js";
import { startSandbox } from "../ts/sandbox/index.js";
import { atMost, type Figure, median, race, ratio } from "./measure.js";
import { cli, type Environment, loginTo, run } from "./project.js";
import { template, write } from "./templates.js";

const COUNT = 60;
const UPLOAD_INTERVAL_MS = 6000;
const { CODER_BINARY, CODER_TEST_URL: url, CODER_TEST_TOKEN: token } = process.env;
const real = url && token ? { CODER_URL: url, CODER_SESSION_TOKEN: token } : undefined;

/** Every real template has one, and so a build that loads Coder's provider. */
const AGENT = `terraform {
  required_providers {
    coder = { source = "coder/coder" }
  }
}
resource "coder_agent" "main" {
  os   = "linux"
  arch = "amd64"
}
`;

/** Runs `work` with a prefix for names, and deletes the templates that have it. */
async function* withPrefix(
  login: Environment,
  work: (prefix: string, client: CoderClient) => AsyncIterable<Figure>,
): AsyncIterable<Figure> {
  const client = new CoderClient({ url: login.CODER_URL!, token: login.CODER_SESSION_TOKEN! });
  const prefix = `bench-${randomBytes(3).toString("hex")}`;
  try {
    yield* work(prefix, client);
  } finally {
    for (const { id, name } of await client.templates())
      if (name.startsWith(prefix)) await client.deleteTemplate(id);
    await client.close();
  }
}

function writeMany(scratch: string, prefix: string): void {
  for (let at = 0; at < COUNT; at++) write(join(scratch, "all", `${prefix}-${at}`), template(String(at)));
}

/** Coder's own time for a version of each: all are asked for at once, and the last one's end is read off its job. */
async function buildTime(client: CoderClient, templates: Template[]): Promise<number> {
  const versions = await Promise.all(
    templates.map(async (it) => (await client.version(it.active_version_id))!),
  );
  const begun = await Promise.all(
    versions.map((it) =>
      client.createVersion(it.organization_id, { fileId: it.job.file_id, templateId: it.template_id }),
    ),
  );
  const ends = [];
  for (const { id } of begun) {
    let end;
    while (!(end = (await client.version(id))?.job.completed_at)) await sleep(500);
    ends.push(Date.parse(end));
  }
  return Math.max(...ends) - Math.min(...begun.map(({ created_at }) => Date.parse(created_at)));
}

export async function* newValue(scratch: string): AsyncIterable<Figure> {
  const sandbox = real
    ? undefined
    : await startSandbox({ rateLimits: false, buildMs: 10_000, latencyMs: 30 });
  const login = real ?? loginTo(sandbox!);
  yield* withPrefix(login, async function* (prefix, client) {
    writeMany(scratch, prefix);
    await cli(["push", "--all", "all"], scratch, login);
    const started = performance.now();
    await cli(["push", "--all", "all", "--var", "image=debian"], scratch, login);
    const took = performance.now() - started;

    const templates = (await client.templates()).filter(({ name }) => name.startsWith(prefix));
    const where = real ? "a real Coder" : "builds of 10 s";
    yield ratio(
      `A new value for 60 templates, ${where}`,
      took,
      await buildTime(client, templates),
      "Coder's own builds",
      1.2,
    );
  });
  await sandbox?.close();
}

export async function* pushAll(scratch: string): AsyncIterable<Figure> {
  const sandbox = await startSandbox({ rateLimits: false, buildMs: 0, latencyMs: 30 });
  writeMany(scratch, "t");
  const push = () => cli(["push", "--all", "all"], scratch, loginTo(sandbox));
  yield atMost("`push --all`, 60 unchanged", (await race(5, { push })).push / 1000, 2, "s");

  sandbox.requests.length = 0;
  await cli(["push", "--all", "all", "--var", "image=debian"], scratch, loginTo(sandbox));
  yield atMost(
    "Uploads for a new value in those 60",
    sandbox.writes.filter(({ path }) => path.endsWith("/files")).length,
    0,
    "uploads",
  );
  await sandbox.close();
}

export async function* testOverhead(scratch: string): AsyncIterable<Figure> {
  const buildMs = 700;
  const sandbox = await startSandbox({ rateLimits: false, buildMs, latencyMs: 10 });
  const agent =
    'resource "coder_agent" "a" {\n  startup_script = "echo"\n}\nresource "terraform_data" "m" {\n  input = coder_agent.a.init_script\n}\n';
  for (const name of ["v1", "v2"]) {
    write(join(scratch, "t"), { "main.tf": agent, name });
    await cli(["push", "t", "-d", "t", "--name", name, "--activate=false"], scratch, loginTo(sandbox));
  }
  const { test } = await race(5, { test: () => cli(["test", "t", "v2"], scratch, loginTo(sandbox)) });
  // A fresh workspace takes two builds, and the update five.
  yield atMost(
    "A test's time beyond Coder's seven builds, 10 ms round trip",
    (test - 7 * buildMs) / 1000,
    2,
    "s",
  );
  await sandbox.close();
}

export async function* besideCoder(scratch: string): AsyncIterable<Figure> {
  if (!real || !CODER_BINARY) {
    const measured = "not run: set CODER_TEST_URL, CODER_TEST_TOKEN and CODER_BINARY";
    yield { what: "Pushes beside `coder templates push`", measured, target: "" };
    return;
  }
  yield* withPrefix(real, async function* (prefix, client) {
    write(join(scratch, "t"), { ...template("beside"), "agent.tf": AGENT });
    const quiet = { ...real, CODER_NO_VERSION_WARNING: "true", CODER_DISABLE_NETWORK_TELEMETRY: "true" };
    const ours = () => cli(["push", `${prefix}-ours`, "-d", "t"], scratch, real);
    const coder = () =>
      run(CODER_BINARY, ["templates", "push", `${prefix}-coder`, "-d", "t", "--yes"], scratch, quiet);
    const pace = uploadPacer();
    const node = () => run(process.execPath, ["--eval", "0"], scratch);
    const times = await race(11, { edited: ours, unchanged: ours, coder, node }, async (turn) => {
      if (turn !== "edited" && turn !== "coder") return;
      appendFileSync(join(scratch, "t/main.tf"), "# edited\n");
      await pace();
    });
    const theirs = "`coder templates push`";
    yield ratio("Push with an edit, real Coder", times.edited, times.coder, theirs, 1.05);

    const { id } = (await client.templateByName("default", `${prefix}-ours`))!;
    const builds = (await client.versions(id))
      .slice(1)
      .map(({ created_at, job }) => Date.parse(job.completed_at!) - Date.parse(created_at));
    yield ratio(
      "Floor: Node's start and Coder's build of that edit",
      times.node + median(builds),
      times.coder,
      theirs,
    );
    // Coder's command uploads and builds whether or not anything has changed.
    yield ratio("Push with no change, real Coder", times.unchanged, times.coder, theirs, 0.12);
  });
}

/** Each call waits until Coder's limit of 12 uploads a minute has room for one more. */
function uploadPacer(): () => Promise<void> {
  let next = 0;
  return async () => {
    await sleep(Math.max(0, next - performance.now()));
    next = performance.now() + UPLOAD_INTERVAL_MS;
  };
}
