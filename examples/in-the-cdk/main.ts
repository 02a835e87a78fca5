// A template that is itself written in the CDK. With `cdktf get`, the bindings of coder/coder and of your
// cloud's provider take the place of the untyped constructs here.
import {
  App,
  DataResource,
  Fn,
  TerraformAsset,
  TerraformDataSource,
  TerraformProvider,
  TerraformStack,
  TerraformVariable,
} from "cdktf";
import { CoderProvider, CoderTemplate } from "cdktf-coder";

class Coder extends TerraformProvider {}

const app = new App();

// Coder builds this stack for each workspace.
const workspace = new TerraformStack(app, "workspace");
new Coder(workspace, "coder", { terraformResourceType: "coder", terraformProviderSource: "coder/coder" });
const me = new TerraformDataSource(workspace, "me", { terraformResourceType: "coder_workspace" });
const image = new TerraformVariable(workspace, "image", { type: "string" });
const motd = new TerraformAsset(workspace, "motd", { path: "motd.txt" });

new DataResource(workspace, "home", { input: { owner: me.getStringAttribute("id") } });
new DataResource(workspace, "machine", {
  count: me.getNumberAttribute("start_count"),
  input: { image: image.stringValue, motd: Fn.file(motd.path) },
});

// You deploy this one.
const stack = new TerraformStack(app, "templates");
new CoderProvider(stack, "coder");
new CoderTemplate(stack, "typed", {
  name: "typed",
  versions: [{ stack: workspace, tfVars: { image: "debian:13" }, active: true, test: true }],
});

app.synth();
