// One template, rendered for each environment. Deploy one with `cdktf deploy staging`.
import { App, TerraformStack } from "cdktf";
import { CoderProvider, CoderTemplate } from "cdktf-coder";
import { type Environment, render } from "./render.js";

const ENVIRONMENTS: Environment[] = [
  { name: "staging", image: "buildpack-deps:testing-scm", memoryGb: [2, 4] },
  { name: "production", image: "buildpack-deps:stable-scm", memoryGb: [4, 8, 16] },
];

const app = new App();

for (const environment of ENVIRONMENTS) {
  const stack = new TerraformStack(app, environment.name);
  // With a Coder for each environment, give its `url` here.
  new CoderProvider(stack, "coder");
  new CoderTemplate(stack, "shell", {
    name: `shell-${environment.name}`,
    versions: [{ files: { "main.tf": render(environment) }, active: true }],
  });
}

app.synth();
