// Two templates on one Terraform module. Each has a symbolic link, `modules`, to the shared folder, and the
// link is uploaded as the files behind it. An edit to the module publishes a version of both.
import { App, TerraformStack } from "cdktf";
import { CoderProvider, CoderTemplate } from "cdktf-coder";

const app = new App();
const stack = new TerraformStack(app, "templates");

new CoderProvider(stack, "coder");

for (const language of ["go", "python"]) {
  new CoderTemplate(stack, language, {
    name: language,
    icon: `/icon/${language}.svg`,
    versions: [{ directory: `./templates/${language}`, active: true }],
  });
}

app.synth();
