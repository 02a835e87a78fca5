import { App, TerraformStack } from "cdktf";
import { CoderProvider, CoderTemplate } from "cdktf-coder";

const app = new App();
const stack = new TerraformStack(app, "templates");

new CoderProvider(stack, "coder");
new CoderTemplate(stack, "hello", {
  name: "hello",
  versions: [{ directory: "./template", active: true }],
});

app.synth();
