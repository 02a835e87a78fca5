// Settings are deployed from here. Versions come from .github/workflows/template.yml, whose first push creates
// the template, so let that run before the first deploy.
import { App, TerraformStack } from "cdktf";
import { CoderProvider, CoderTemplate } from "cdktf-coder";

const app = new App();
const stack = new TerraformStack(app, "templates");

new CoderProvider(stack, "coder");

// With no `versions`, a deploy never builds or activates one, so it cannot undo the pipeline.
new CoderTemplate(stack, "scratchpad", {
  name: "scratchpad",
  displayName: "Scratchpad",
  description: "Rolled out from the main branch",
  defaultTtlMs: 4 * 3_600_000,
  // A push creates the template without this, and an import changes only the settings that it names.
  allowUserCancelWorkspaceJobs: true,
}).importFrom("default/scratchpad");

app.synth();
