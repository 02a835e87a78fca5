// Two templates on one Terraform module, which each names by a relative path. It is bundled with both, so an
// edit to it publishes a version of both.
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
