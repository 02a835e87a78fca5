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

// It visits each CoderTemplate. To reach any other construct, an Aspect must be added to a stack.
Aspects.of(app).add(new Autostop());

app.synth();
