// examples/canary from stage to rollout. Each saved plan must say what applying it then does.
import { expect, test } from "vitest";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { startCoder } from "../support/coder.js";
import { activeVersion } from "../support/stored.js";
import { createWorkspace, request } from "../support/workspaces.js";

test("the canary example is staged, tried, promoted, given a new secret and rolled out", async (context) => {
  const coder = await forThisTest(startCoder());
  const name = coder.uniqueName("canary");
  const project = new CdkProject(coder, { isWarm: true }).link().copyExample("canary");
  project.edit("main.ts", 'name: "toolbox"', `name: "${name}"`);
  Object.assign(project.env, {
    CODER_SESSION_TOKEN: coder.sandbox?.tokens.owner ?? process.env.CODER_TEST_OWNER_TOKEN ?? coder.token,
    TF_VAR_registry_token: "first-marker",
  });
  const synth = (commit) => {
    project.env.GITHUB_SHA = commit.repeat(40);
    return project.synth();
  };
  /** Gives the plan, as Terraform shows it. */
  const deploy = async (commit) => {
    await synth(commit);
    const { output } = await project.terraform("plan", "-out=plan");
    const applied = await project.terraform("apply", "plan");
    expect(output + applied.output).not.toContain("-marker");
    return output;
  };
  const live = () => activeVersion(coder, name);
  const versions = async () => coder.client.versions((await live()).template_id);
  const workspaces = [];
  context.onTestFinished(async () => void (await Promise.all(workspaces.map((it) => it.remove()))));
  const fleet = () =>
    Promise.all(
      workspaces.map(async ({ id }) => {
        const build = (await request(coder, "GET", `/workspaces/${id}`)).body.latest_build;
        return `${build.status} on ${build.template_version_name}`;
      }),
    );

  await synth("a");
  await project.terraform("init");
  await project.terraform("apply", "-auto-approve");
  workspaces.push(await createWorkspace(coder, (await live()).id));
  await workspaces[0].build("stop");

  project
    .edit("toolbox/main.tf", "node:22", "node:24")
    .edit("main.ts", "PROMOTED = true", "PROMOTED = false");
  const staging = await deploy("b");
  expect(staging).toContain("Build v-bbbbbbb: changed main.tf - The active version stays");
  expect(staging).toMatch(/- +input = \{ image = "node:22".*\+ +input = \{ image = "node:24"/);
  expect(staging).toContain("1 workspace: 1 fine");
  expect(staging).not.toMatch(/Activate|staged_hash|archive_file|codercdk_rollout\S+ will be/);
  const [, canary] = await versions();
  expect([(await live()).name, canary.name]).toEqual(["v-aaaaaaa", "v-bbbbbbb"]);
  workspaces.push(await createWorkspace(coder, canary.id));
  expect(await fleet()).toEqual(["stopped on v-aaaaaaa", "running on v-bbbbbbb"]);

  project.edit("main.ts", "PROMOTED = false", "PROMOTED = true");
  const promotion = await deploy("c");
  expect(promotion).toContain("Activate v-bbbbbbb, no build; it replaces v-aaaaaaa");
  expect(promotion).toContain("It moves up to 2 workspaces to the active version");
  expect(promotion).toMatch(/codercdk_rollout\S+ will be updated/);
  expect(await live()).toMatchObject({
    id: canary.id,
    name: "v-bbbbbbb",
    message: "Built from commit bbbbbbb",
  });
  expect(await versions()).toHaveLength(2);
  expect(await fleet()).toEqual(["stopped on v-bbbbbbb", "running on v-bbbbbbb"]);

  await synth("d");
  expect((await project.terraform("plan", "-detailed-exitcode")).output).not.toContain("Warning");

  project.env.TF_VAR_registry_token = "second-marker";
  const rotation = await deploy("b");
  expect(rotation).toMatch(
    /Build v-bbbbbbb-2: changed variable registry_token - Activate v-bbbbbbb-2; it replaces v-bbbbbbb/,
  );
  expect(rotation).toContain("2 workspaces: 2 fine");
  expect((await versions()).map((it) => it.name)).toEqual(["v-aaaaaaa", "v-bbbbbbb", "v-bbbbbbb-2"]);
  expect(await fleet()).toEqual(["stopped on v-bbbbbbb-2", "running on v-bbbbbbb"]);
});
