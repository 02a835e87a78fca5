// What a new user does first, with the real command lines and no option set.
import { expect, test } from "vitest";
import { PREFIX } from "../../ts/engine/testing/names.js";
import { CdkProject, forThisTest, type ProjectOptions } from "../support/cdk.js";
import { CLI } from "../support/cli.js";
import { startCoder } from "../support/coder.js";
import { Relay } from "../support/relay.js";
import { activeVersion } from "../support/stored.js";
import { createWorkspace } from "../support/workspaces.js";

const MAIN_TF = "templates/hello/main.tf";
const PATIENCE = { timeout: 120_000, interval: 200 };

async function initialized(context, options: ProjectOptions = {}) {
  const coder = await forThisTest(startCoder());
  const front = coder.sandbox ?? (await new Relay(coder.connection).listen());
  context.onTestFinished(() => (coder.sandbox ? undefined : front.close()));
  const name = coder.uniqueName();
  const project = new CdkProject({ env: { ...coder.env, CODER_URL: front.url } }, options);
  await project.run("node", CLI, "init", ...(options.library === "cdktn" ? ["--cdktn"] : []));
  project.link().edit("main.ts", 'name: "hello"', `name: "${name}"`);
  const testWorkspaces = async () =>
    (await coder.client.workspaces.own(PREFIX)).filter(({ template_name }) => template_name === name);

  /** Presses Ctrl-C once the test has a workspace, and returns as soon as the command line has gone. */
  async function interruptTest() {
    const creation = front.inject({ kind: "hold", method: "POST", path: /\/workspaces$/ });
    const run = project.startCdk("deploy", "--auto-approve");
    const reach = ({ reached }) =>
      Promise.race([reached, run.done.then(({ output }) => expect.unreachable(output))]);
    await reach(creation);
    const polled = front.inject({ kind: "hold", method: "GET", path: "/workspacebuilds/" });
    creation.release();
    await reach(polled);
    expect(await testWorkspaces()).toHaveLength(1);
    const exited = new Promise((resolve) => run.child.on("exit", resolve));
    run.signal();
    await exited;
    polled.release();
  }
  return { coder, project, name, testWorkspaces, interruptTest };
}

test("a deploy publishes, refuses to lose a disk, takes the advised move, and cleans up after Ctrl-C", async (context) => {
  const { coder, project, name, testWorkspaces, interruptTest } = await initialized(context);
  await project.deploy();
  const first = await activeVersion(coder, name);
  const workspace = await createWorkspace(coder, first.id);
  context.onTestFinished(workspace.remove);

  project.edit(MAIN_TF, '"terraform_data" "home"', '"terraform_data" "disk"');
  const refusal = await project.deploy().then(expect.unreachable, ({ message }) => message);
  expect(refusal).toMatch(/Error: .*1 workspace would lose data/);
  expect(await coder.client.versions(first.template_id)).toHaveLength(1);

  const [, from, to] = /moved \{ from = (\S+) to = (\S+) \}/.exec(refusal);
  project.write({ [MAIN_TF]: `${project.read(MAIN_TF)}\nmoved {\n  from = ${from}\n  to = ${to}\n}\n` });
  await project.deploy();
  const moved = await activeVersion(coder, name);
  expect(`${moved.files["main.tf"]}`).toContain("moved {");

  project.edit("main.ts", "active: true", "active: true, test: true").edit(MAIN_TF, '"Small"', '"Tiny"');
  await interruptTest();
  await expect.poll(testWorkspaces, PATIENCE).toEqual([]);
  expect((await activeVersion(coder, name)).id).toBe(moved.id);
  await project.deploy();
  expect(`${(await activeVersion(coder, name)).files["main.tf"]}`).toContain("Tiny");
  expect([await testWorkspaces(), (await coder.client.versions(first.template_id)).length]).toEqual([[], 3]);
});

// cdktf hangs Terraform's terminal up, and cdktn closes its pipes.
test.for([{ library: "cdktf" }, { library: "cdktn", binary: "tofu" }] as const)(
  "Ctrl-C in the test of $library's first deploy leaves no workspace, and a rerun converges",
  async (options, context) => {
    const { coder, project, name, testWorkspaces, interruptTest } = await initialized(context, options);
    project.edit("main.ts", "active: true", "active: true, test: true");
    await interruptTest();
    await project.deploy();
    expect([await testWorkspaces(), (await activeVersion(coder, name)).message]).toEqual([[], ""]);
    await project.terraform("plan", "-detailed-exitcode");
  },
);
