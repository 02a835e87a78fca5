// template.rollOut(), from the app to people's workspaces.
import { expect, test } from "vitest";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { startCoder } from "../support/coder.js";
import { activeVersion } from "../support/stored.js";
import { createWorkspace, request } from "../support/workspaces.js";

const main = (note, command = "true") => `# ${note}
terraform {
  required_providers {
    coder = { source = "coder/coder" }
  }
}
data "coder_workspace" "me" {}
resource "terraform_data" "home" {}
resource "terraform_data" "machine" {
  count = data.coder_workspace.me.start_count
  provisioner "local-exec" {
    command = "${command}"
  }
}
`;

test.for([{ library: "cdktf" }, { library: "cdktn", binary: "tofu" }] as const)(
  "with $library a deploy updates stopped workspaces, fails while a version is bad, and undoes nothing when removed",
  async (options, context) => {
    const coder = await forThisTest(startCoder());
    const name = coder.uniqueName();
    const project = new CdkProject(coder, { ...options, isWarm: true }).link();
    project.env.CODER_SESSION_TOKEN =
      coder.sandbox?.tokens.owner ?? process.env.CODER_TEST_OWNER_TOKEN ?? coder.token;
    const apply = (source, call = '.rollOut({ waves: [1, "100%"] })') => {
      project.write({ "template/main.tf": source }).app(`new CoderProvider(stack, "coder");
        const it = new CoderTemplate(stack, "it", { name: "${name}", versions: [{ directory: "template", active: true }] })${call};
        new cdk.TerraformOutput(stack, "counts", { value: [it.updated ?? 0, it.waiting ?? 0] });`);
      return project.synthAndApply("main");
    };
    await apply(main("first"));
    const first = (await activeVersion(coder, name)).id;
    const workspaces = await Promise.all([1, 2, 3].map(() => createWorkspace(coder, first)));
    context.onTestFinished(async () => void (await Promise.all(workspaces.map((it) => it.remove()))));
    await Promise.all(workspaces.slice(1).map((it) => it.build("stop")));
    const fleet = () =>
      Promise.all(
        workspaces.map(async ({ id }) => {
          const build = (await request(coder, "GET", `/workspaces/${id}`)).body.latest_build;
          return [build.status, build.template_version_id];
        }),
      );

    expect(await apply(main("second"))).toMatch(
      /1 of 3 workspaces did not get.*1 waiting: running.*counts = \[ 2, 1, \]/,
    );
    const second = (await activeVersion(coder, name)).id;
    const updated = [
      ["running", first],
      ["stopped", second],
      ["stopped", second],
    ];
    expect(await fleet()).toEqual(updated);
    await project.terraform("plan", "-detailed-exitcode");

    await expect(apply(main("bad", "exit 1"))).rejects.toThrow(/Error: .*halted/);
    expect(await fleet()).toEqual(updated);
    await expect(project.terraform("plan", "-detailed-exitcode")).rejects.toThrow("exit code 2");

    await apply(main("second"));
    await project.terraform("plan", "-detailed-exitcode");
    expect(await apply(main("second"), "")).toContain("1 destroyed");
    expect(await fleet()).toEqual(updated);
  },
);
