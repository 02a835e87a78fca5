// One policy for every template of an app, whoever declares it. Deploy with `npx cdktf deploy '*'`.
import { App, Aspects, TerraformStack } from "cdktf";
import { CoderProvider, CoderTemplate } from "cdktf-coder";
import { Autostop } from "./autostop.js";

const app = new App();
const versions = [{ files: { "main.tf": 'resource "terraform_data" "machine" {}\n' }, active: true }];

const web = new TerraformStack(app, "web");
new CoderProvider(web, "coder");
new CoderTemplate(web, "frontend", { name: "frontend", versions });

const data = new TerraformStack(app, "data");
new CoderProvider(data, "coder");
new CoderTemplate(data, "notebook", { name: "notebook", defaultTtl: "2h", versions });

// cdktf and cdktn run only the Aspects of a stack and of what is in it. One on the app would never run.
for (const stack of app.node.findAll().filter(TerraformStack.isStack)) Aspects.of(stack).add(new Autostop());

app.synth();
