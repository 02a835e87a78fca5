// Templates from a construct that has unit tests. Run them with `npx tsx --test devbox.test.ts`: they need
// neither Coder nor Terraform. Deploy with `TF_VAR_registry_token=… npx cdktf deploy`, to a licensed Coder.
import { App, TerraformStack } from "cdktf";
import { CoderProvider } from "cdktf-coder";
import { Devbox } from "./devbox.js";

const app = new App();
const stack = new TerraformStack(app, "templates");

new CoderProvider(stack, "coder");
new Devbox(stack, "platform", { team: "platform", cpu: 8, packages: ["jq", "shellcheck"] });

app.synth();
