// What methods, durations and Aspects write, through the CDKs' command lines and Terraform's own syntax.
import { expect, test } from "vitest";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { startStandIn } from "../support/coder.js";
import { activeVersion } from "../support/stored.js";

const APP = `
  const { Construct } = require("constructs");
  const scope = process.env.WRAPPED ? new Construct(stack, "team") : stack;
  new CoderProvider(stack, "coder");
  const it = new CoderTemplate(scope, "it", {
    name: "docker",
    activityBump: new cdk.TerraformVariable(stack, "bump", { default: "90m" }).stringValue,
    acl: { users: cdk.Token.asAny('\${toset([{ name = "bob", role = "use" }])}') },
  });
  if (process.env.WRAPPED) it.moveFromId("codercdk_template.it");
  it.grantUse("platform");
  it.grantAdmin({ user: "alice" });
  it.addVersion({
    files: { "main.tf": 'variable "key" {\\n  sensitive = true\\n}\\n' },
    active: true,
    whenBuilt: { name: process.env.WRAPPED ? "two" : "one", message: 'a "\${b}"\\n' },
    sensitiveTfVars: { key: new CoderSecret(scope, "secret", { name: "key" }) },
  });
  cdk.Aspects.of(stack).add({ visit: (node) => node instanceof CoderTemplate && (node.settings.defaultTtl = "8h") });`;

test.for([
  { library: "cdktf", binary: "terraform" },
  { library: "cdktn", binary: "tofu" },
] as const)(
  "with $library synth --hcl they reach Coder, and wrapping the template only moves it",
  async (options) => {
    const coder = await forThisTest(startStandIn());
    const project = new CdkProject(coder, { ...options, isWarm: true }).link().app(APP);
    project.env.TF_VAR_key = "not-a-real-secret";
    const { output } = await project.cdk("synth", "--hcl");
    expect(output).toContain("needs TF_VAR_key");
    await project.terraform("init");
    await project.terraform("apply", "-auto-approve");

    const template = await coder.client.templateByName("default", "docker");
    expect(template).toMatchObject({ default_ttl_ms: 28_800_000, activity_bump_ms: 5_400_000 });
    expect(await activeVersion(coder, "docker")).toMatchObject({ name: "one", message: 'a "${b}"\n' });
    const { users, groups } = await coder.client.acl(template.id);
    const roles = [...users, ...groups].map((it) => `${it.username ?? it.name} ${it.role}`);
    expect(roles.sort()).toEqual(["alice admin", "bob use", "platform use"]);

    Object.assign(project.env, { WRAPPED: "1", SYNTH_HCL_OUTPUT: "true" });
    await project.synth();
    const moved = await project.terraform("plan");
    expect(moved.output).toMatch(/has moved to.*0 to add, 0 to change, 0 to destroy/);
  },
);
