// A canary from one folder. Deploy with `TF_VAR_registry_token=… npx cdktf deploy`.
//
// 1. Stage: edit ./toolbox, set PROMOTED to false, and deploy. The edit is built, and the live version stays.
// 2. Try it: `coder create try --template toolbox --template-version NAME`, with the name that the deploy prints.
// 3. Promote: set PROMOTED to true, and deploy. That very version goes live with no build, and is rolled out.
import { App, TerraformOutput, TerraformStack } from "cdktf";
import { CoderProvider, CoderSecret, CoderTemplate } from "cdktf-coder";

// A new template needs a live version, so the first deploy has this true.
const PROMOTED = true;

const commit = process.env.GITHUB_SHA?.slice(0, 7) ?? "local";

const app = new App();
const stack = new TerraformStack(app, "templates");
new CoderProvider(stack, "coder");

const toolbox = new CoderTemplate(stack, "toolbox", { name: "toolbox", defaultTtl: "8h" });
const version = toolbox.addVersion({
  directory: "./toolbox",
  active: PROMOTED,
  // Only a build takes these, so a commit that leaves the template alone plans no change.
  whenBuilt: { name: `v-${commit}`, message: `Built from commit ${commit}` },
  sensitiveTfVars: { registry_token: new CoderSecret(stack, "registry_token") },
});
// Stopped workspaces follow each live version. This takes the token of an owner or an organization admin.
toolbox.rollOut();

new TerraformOutput(stack, "version", { value: version.name });

app.synth();
