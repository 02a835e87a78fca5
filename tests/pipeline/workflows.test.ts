// The repository that `init --templates` writes, with its workflows run step by step.
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { block, resource } from "../support/hcl.js";
import { cleanEnvironment, scratch, start, succeeded, writeFiles } from "../support/terraform.js";
import { createWorkspace, request } from "../support/workspaces.js";
import { open } from "./pipeline.js";

const WORKFLOWS = ["template", "rollout"].map((name) => `.github/workflows/${name}.yml`);
const MESSAGE = '--force "; touch pasted; $(touch pasted) `touch pasted`\nA second line';
const GH = '#!/bin/sh\necho "$@" >> "$HOME/gh.log"\n';

test("a pull request is reviewed, a merge is tested and pushed, and the schedule rolls out", async (context) => {
  const it = await open();
  const owner = it.sandbox?.tokens.owner ?? process.env.CODER_TEST_OWNER_TOKEN;
  context.skip(!owner, "needs CODER_TEST_OWNER_TOKEN");
  const [home, root, other] = [scratch(), `${it.root}/repository`, it.coder.uniqueName()];
  await it.json("init", "repository", "--templates");
  for (const name of [it.name, other])
    cpSync(`${root}/templates/hello`, `${root}/templates/${name}`, { recursive: true });
  rmSync(`${root}/templates/hello`, { recursive: true });
  writeFiles(home, { "bin/gh": GH });
  chmodSync(`${home}/bin/gh`, 0o755);

  const clean = cleanEnvironment(home);
  const env = {
    ...clean,
    HOME: home,
    PATH: `${home}/bin:${clean.PATH}`,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  const shell = (script: string, more = {}) =>
    start("bash", ["-eo", "pipefail", "-c", script], root, { ...env, ...more }).done;
  const read = (path: string) => readFileSync(`${root}/${path}`, "utf8");
  const edit = (path: string, change: (text: string) => string) =>
    writeFileSync(`${root}/templates/${path}`, change(read(`templates/${path}`)));
  const commit = async (flags = "") =>
    succeeded(
      await shell(
        `git add -A && git -c user.name=test -c user.email=test@example.com commit -qm Edit ${flags}`,
      ),
    );

  succeeded(await shell(`git init -q && actionlint ${WORKFLOWS.join(" ")}`));
  const jobs = Object.assign({}, ...WORKFLOWS.map((path) => parse(read(path)).jobs));
  const steps = Object.values(jobs).flatMap((job) => job.steps);
  expect(steps.filter(({ run = "" }) => run.includes("${{"))).toEqual([]);
  const expressions = {
    "vars.CODER_URL": it.coder.url,
    "secrets.CODER_SESSION_TOKEN": it.coder.token,
    "secrets.CODER_ROLLOUT_TOKEN": owner,
    "github.event.head_commit.message": MESSAGE,
    "github.event.pull_request.number": "7",
    "github.token": "unused",
  };
  /** The steps that have a name, as a runner takes them. The others install, which is done once. */
  const runJob = async (job: string) => {
    const temporary = scratch();
    const sha = succeeded(await shell("git rev-parse HEAD")).stdout.trim();
    const runner = {
      GITHUB_SHA: sha,
      GITHUB_REPOSITORY: "acme/templates",
      RUNNER_TEMP: temporary,
      GITHUB_STEP_SUMMARY: `${temporary}/summary.md`,
    };
    const result = {
      code: 0,
      output: "",
      version: sha.slice(0, 12),
      left: (name) => readFileSync(`${temporary}/${name}`, "utf8"),
    };
    for (const step of jobs[job].steps.filter(({ name }) => name)) {
      if (result.code !== 0 && !step.if?.includes("!cancelled()")) continue;
      const given = Object.entries(step.env ?? {}).map(([key, text]) => [
        key,
        expressions[`${text}`.slice(4, -3)],
      ]);
      const { code, output } = await shell(step.run, { ...runner, ...Object.fromEntries(given) });
      Object.assign(result, { code: result.code || code, output: result.output + output });
    }
    return result;
  };
  const activeOf = async (name: string) =>
    (await it.client.version(
      (await it.client.templateByName(it.coder.organizationId, name))!.active_version_id,
    ))!;
  const [install, ...otherInstalls] = new Set(
    steps.filter(({ name, run }) => run && !name).map(({ run }) => run),
  );
  expect(otherInstalls).toEqual([]);
  succeeded(await shell(install));

  // The first commit creates both templates, and people make workspaces.
  await commit();
  const first = await runJob("release");
  expect(first.code, first.output).toBe(0);
  expect(await activeOf(it.name)).toMatchObject({ name: first.version, message: MESSAGE });
  expect(existsSync(`${root}/pasted`)).toBe(false);
  const workspaces = [];
  for (const [name, size] of [
    [it.name, "small"],
    [it.name, "large"],
    [other, "small"],
  ]) {
    const workspace = await createWorkspace(it.coder, (await activeOf(name)).id, { size });
    onTestFinished(workspace.remove, 300_000);
    await workspace.build("stop");
    workspaces.push(workspace);
  }

  // A pull request renames the disk of both.
  for (const name of [it.name, other]) edit(`${name}/main.tf`, (text) => text.replace('"home"', '"disk"'));
  await commit();
  const refused = await runJob("review");
  expect(refused.code, refused.output).toBe(1);
  expect(readFileSync(`${home}/gh.log`, "utf8")).toMatch(/POST repos\/acme\/templates\/issues\/7\/comments/);
  const summary = refused.left("summary.md");
  const [, pasted] =
    new RegExp(`${it.name}/\\.cdktf-coder\\.yaml[^]*?(accept:\n.*@\\w+.*\n)`).exec(summary) ??
    expect.fail(summary);

  // The acceptance counts for its own template alone.
  edit(`${it.name}/.cdktf-coder.yaml`, (text) => text + pasted);
  await commit("--amend");
  expect((await runJob("review")).code).toBe(1);
  const half = await runJob("release");
  expect([half.code, (await activeOf(it.name)).name, (await activeOf(other)).name], half.output).toEqual([
    1,
    half.version,
    first.version,
  ]);
  expect(half.left("tests.xml")).toContain('tests="3" failures="0" skipped="0"');
  edit(`${other}/main.tf`, (text) => text.replace('"disk"', '"home"'));
  await commit("--amend");
  const accepted = await runJob("review");
  expect(accepted.code, accepted.output).toBe(0);

  // A version that fails only for the large size, which one workspace has.
  const check = resource(
    "check",
    'count = data.coder_parameter.size.value == "large" ? 1 : 0',
    block('provisioner "local-exec"', 'command = "exit 1"'),
  );
  edit(`${it.name}/main.tf`, (text) => text + check);
  edit(`${other}/main.tf`, (text) => `${text}# A harmless change.\n`);
  await commit();
  const broken = await runJob("release");
  expect([broken.code, (await activeOf(it.name)).name, (await activeOf(other)).name], broken.output).toEqual([
    1,
    half.version,
    broken.version,
  ]);
  expect(broken.output).toContain('with the option "large" of "size", which 1 workspace uses');

  // The schedule moves the workspace that loses nothing. Destroying a disk takes `rollout.accept`.
  const rolled = await runJob("rollout");
  expect(rolled.code, rolled.output).toBe(0);
  const versionOf = async ({ id }) =>
    (await request(it.coder, "GET", `/workspaces/${id}`)).body.latest_build.template_version_name;
  expect(await Promise.all(workspaces.map(versionOf))).toEqual([
    first.version,
    first.version,
    broken.version,
  ]);
}, 900_000);
