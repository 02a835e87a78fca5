import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { startCoder } from "../support/coder.js";
import { activeVersion } from "../support/stored.js";

const TEMPLATE = 'variable "pet" {}\nresource "terraform_data" "it" {\n  input = var.pet\n}\n';

/** Makes the installed package a later release, with another launcher and a provider that leaves a trace. */
function upgrade(project: CdkProject) {
  const dist = "node_modules/cdktf-coder/dist";
  project.edit(`${dist}/constructs/${project.library}.cjs`, "#!/bin/sh", "#!/bin/sh -e");
  project.edit(
    `${dist}/provider/main.cjs`,
    '"use strict";',
    '"use strict";require("fs").writeFileSync("upgraded", "");',
  );
}

test.for([
  { library: "cdktf", binary: "terraform" },
  { library: "cdktn", binary: "tofu" },
] as const)(
  "$library on $binary deploys beside another provider, and outlives an upgrade",
  async (options) => {
    const coder = await forThisTest(startCoder());
    const name = coder.uniqueName();
    const project = new CdkProject(coder, options).link();
    project.write({ "template/main.tf": TEMPLATE, "template/notes/old.txt": "a" }).app(`
    new cdk.TerraformProvider(stack, "random", {
      terraformResourceType: "random",
      terraformProviderSource: "hashicorp/random",
      terraformGeneratorMetadata: { providerName: "random", providerVersionConstraint: ">=3.0" },
    });
    const pet = new cdk.TerraformResource(stack, "pet", { terraformResourceType: "random_pet" });
    new CoderProvider(stack, "coder");
    new CoderTemplate(stack, "it", {
      name: "${name}",
      versions: [{ directory: "template", active: true, tfVars: { pet: pet.getStringAttribute("id") } }],
    });`);

    expect((await project.deploy()).output).toContain("2 added, 0 changed, 0 destroyed");
    const first = await activeVersion(coder, name);
    expect(Object.keys(first.files)).toEqual(["main.tf", "notes/old.txt"]);
    expect(first.values.pet).toMatch(/^\w+-\w+$/);

    upgrade(project);
    const writes = coder.sandbox?.writes.length;
    const second = await project.deploy();
    expect(second.output).toContain("No changes.");
    expect(second.output).toContain("Reusing previous version of hashicorp/random");
    expect(coder.sandbox?.writes.length).toBe(writes);
    expect(existsSync(project.path("cdktf.out/stacks/main/upgraded"))).toBe(true);

    project.write({ "template/notes/old.txt": "b", "template/new.txt": "" });
    const { output } = await project.cdk("diff");
    expect(output).toMatch(/\+ "new\.txt" = .* ~ "notes\/old\.txt" = .* # \(1 unchanged element hidden\)/);
    expect(output).toMatch(/"Build a version: [^"]*notes\/old\.txt/);

    await project.cdk("destroy", "--auto-approve");
    expect(await coder.client.templateByName("default", name)).toBeNull();
  },
);
