// A template from a zip that Terraform makes during the run, with `data "archive_file"`.
import { App, TerraformDataSource, TerraformStack } from "cdktf";
import { CoderProvider, CoderTemplate } from "cdktf-coder";
import { resolve } from "node:path";

const app = new App();
const stack = new TerraformStack(app, "templates");

// With generated bindings, these are `ArchiveProvider` and `DataArchiveFile`.
stack.addOverride("terraform.required_providers.archive", { source: "hashicorp/archive", version: "~> 2.4" });
const zip = new TerraformDataSource(stack, "zip", { terraformResourceType: "archive_file" });
zip.addOverride("type", "zip");
zip.addOverride("source_dir", resolve("template"));
zip.addOverride("output_path", "template.zip");

new CoderProvider(stack, "coder");
new CoderTemplate(stack, "zipped", {
  name: "zipped",
  // The token makes Terraform write the zip before the template is planned.
  versions: [{ archiveFile: zip.getStringAttribute("output_path"), active: true }],
});

app.synth();
