// examples/pipeline has a fixed name, so it goes to a stand-in even when a real Coder is given.
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { CLI } from "../support/cli.js";
import { startStandIn } from "../support/coder.js";
import { scratch, start, succeeded } from "../support/terraform.js";

const WORKFLOWS = ["template", "rollout"].map((name) => `.github/workflows/${name}.yml`);
const MESSAGE = '--force "; touch pasted; $(touch pasted) `touch pasted`\nA second line';

test("the workflow's commands roll versions out, and the app deploys only settings", async () => {
  const coder = await forThisTest(startStandIn());
  const project = new CdkProject({ env: {} }).link().copyExample("pipeline");
  const temporary = scratch();
  await project.run("ln", "-s", CLI, "node_modules/.bin/cdktf-coder");
  await project.run("chmod", "+x", CLI);
  await project.run("actionlint", ...WORKFLOWS);

  const steps = WORKFLOWS.flatMap((it) => Object.values(parse(project.read(it)).jobs)).flatMap(
    (job) => job.steps,
  );
  expect(steps.filter(({ run = "" }) => run.includes("${{"))).toEqual([]);
  const context = {
    "vars.CODER_URL": coder.url,
    "secrets.CODER_SESSION_TOKEN": coder.sandbox.tokens.pipeline,
    "secrets.CODER_ROLLOUT_TOKEN": coder.sandbox.tokens.owner,
    "github.event.head_commit.message": MESSAGE,
  };
  const runStep = async (name: string, sha = "") => {
    const { run, env = {} } = steps.find((step) => step.name === name);
    const given = Object.entries(env).map(([key, expression]) => [
      key,
      context[`${expression}`.slice(4, -3)],
    ]);
    const runner = { GITHUB_SHA: sha.repeat(40), RUNNER_TEMP: temporary, GITHUB_STEP_SUMMARY: "summary.md" };
    const all = { ...project.env, ...runner, npm_config_offline: "true", ...Object.fromEntries(given) };
    return succeeded(await start("bash", ["-eo", "pipefail", "-c", run], project.directory, all).done);
  };
  const commit = () =>
    project.run(
      "sh",
      "-c",
      "git init -q && git add templates && git -c user.name=test -c user.email=test@example.com commit -qm Edit",
    );
  const template = async () => (await coder.client.templateByName("default", "scratchpad"))!;
  const active = async () => coder.client.version((await template()).active_version_id);

  await commit();
  await runStep("Publish", "a");
  expect(await active()).toMatchObject({ name: "aaaaaaaaaaaa", message: MESSAGE });
  expect(existsSync(project.path("pasted"))).toBe(false);

  Object.assign(project.env, coder.env);
  await project.deploy();

  project.edit("templates/scratchpad/main.tf", "from the scratchpad", "from ``` the main branch");
  await commit();
  await runStep("Compare");
  expect(project.read("summary.md")).toMatch(
    /1 template: 1 changed[^]*\n````diff\n[^]*\n\+.*``` the main branch/,
  );
  coder.sandbox.addWorkspace((await active())!.id, { isStopped: true });
  await runStep("Publish", "b");
  await runStep("Roll out");
  await runStep("Report");
  expect([...coder.sandbox.state.workspaces].map(({ builds }) => builds[0].version.name)).toEqual([
    "b".repeat(12),
  ]);
  expect(readFileSync(`${temporary}/tests.xml`, "utf8")).toContain('tests="2" failures="0" skipped="0"');

  project.edit("templates/scratchpad/main.tf", '"note"', '"renamed"');
  await expect(runStep("Publish", "c")).rejects.toThrow("1 workspace would lose data");

  await project.run("terraform", "-chdir=cdktf.out/stacks/templates", "plan", "-detailed-exitcode");
  expect([(await active())!.name, (await template()).display_name]).toEqual(["bbbbbbbbbbbb", "Scratchpad"]);
});
