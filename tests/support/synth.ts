// A CDK stack in this process, with the constructs from source, in a scratch project.
import { App, TerraformStack, TerraformVariable, Testing } from "cdktf";
import { join } from "node:path";
import { CoderProvider, CoderTemplate } from "../../ts/constructs/index.js";
import { scratch, writeFiles } from "./terraform.js";

export const MAIN_TF = 'resource "terraform_data" "it" {}\n';

export function newStack(files = {}, providerProps = {}) {
  const root = scratch();
  writeFiles(root, { "cdktf.json": "{}", "template/main.tf": MAIN_TF, ...files });
  const app = new App({ outdir: join(root, "out"), context: { cdktfJsonPath: join(root, "cdktf.json") } });
  const stack = new TerraformStack(app, "main");
  return {
    root,
    app,
    stack,
    directory: join(root, "out/stacks/main"),
    provider: new CoderProvider(stack, "coder", providerProps),
    template: (props, id = "it") => new CoderTemplate(stack, id, { name: "docker", ...props }),
    variable: (id = "v") => new TerraformVariable(stack, id, {}),
    json: () => JSON.parse(Testing.synth(stack)),
    warnings: () =>
      stack.node
        .findAll()
        .flatMap(({ node }) => node.metadata.filter(({ type }) => type === "@cdktf/warn"))
        .map(({ data }) => data),
  };
}
