// On CDK Terrain, with a secret. Deploy with `TF_VAR_licence_key=… npx cdktn deploy`.
import { CoderProvider, CoderSecret, CoderTemplate } from "cdktf-coder/cdktn";
import { App, TerraformStack } from "cdktn";

const app = new App();
const stack = new TerraformStack(app, "templates");

new CoderProvider(stack, "coder");
new CoderTemplate(stack, "licensed", {
  name: "licensed-tools",
  versions: [
    {
      directory: "./template",
      active: true,
      tfVars: { seats: 25 },
      sensitiveTfVars: { licence_key: new CoderSecret(stack, "licence_key") },
    },
  ],
});

app.synth();
