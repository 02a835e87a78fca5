// A Docker template with its own image, a start-up script and variables. `make demo` deploys it.
import { App, TerraformOutput, TerraformStack } from "cdktf";
import { CoderProvider, CoderTemplate } from "cdktf-coder";

const app = new App();
const stack = new TerraformStack(app, "templates");

new CoderProvider(stack, "coder");

const template = new CoderTemplate(stack, "docker", {
  name: "docker-dev",
  displayName: "Docker development box",
  description: "A Debian container with a home folder that outlives restarts",
  icon: "/icon/docker.svg",
  defaultTtl: "8h",
  keepVersions: 10,
  versions: [
    {
      directory: "./template",
      active: true,
      tfVars: { memory_gb: 8, packages: ["build-essential", "jq", "ripgrep"] },
    },
  ],
});

new TerraformOutput(stack, "version", { value: template.version(0).name });

app.synth();
