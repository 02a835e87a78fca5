// A canary beside the live version. Both are built, but new workspaces get the live one. Try the other with
// `coder create --template toolbox --template-version v2`.
import { App, TerraformStack } from "cdktf";
import { CoderProvider, CoderTemplate } from "cdktf-coder";

// To promote the canary, set this to "v2" and deploy. To roll back, undo that. Neither builds anything.
const LIVE = "v1";

const app = new App();
const stack = new TerraformStack(app, "templates");

new CoderProvider(stack, "coder");
new CoderTemplate(stack, "toolbox", {
  name: "toolbox",
  versions: ["v1", "v2"].map((name) => ({ name, directory: `./releases/${name}`, active: name === LIVE })),
});

app.synth();
