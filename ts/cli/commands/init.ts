import { type Command, Option } from "commander";
import { JSON_HELP, UsageError } from "../flags/values.js";
import { withExamples } from "../flags/help.js";
import {
  deployCommand,
  type KindOptions,
  kindOf,
  projectFiles,
  withKindOptions,
} from "../project/scaffold.js";
import { repositoryFiles } from "../project/templates.js";
import { print, printJson, visible } from "../render/terminal.js";
import { writeTree } from "../output/tree.js";

const TEMPLATE = `# This builds on any Coder, since it makes no real machine. Replace the two resources with your own.
terraform {
  required_providers {
    coder = { source = "coder/coder" }
  }
}

data "coder_workspace" "this" {}

data "coder_parameter" "size" {
  name    = "size"
  default = "small"

  option {
    name  = "Small"
    value = "small"
  }
  option {
    name  = "Large"
    value = "large"
  }
}

# It outlives a stop, as a disk does.
resource "terraform_data" "home" {
  input = data.coder_workspace.this.id
}

# It exists only while the workspace runs, as a machine does.
resource "terraform_data" "machine" {
  count = data.coder_workspace.this.start_count
  input = data.coder_parameter.size.value
}
`;

export function registerInit(program: Command): void {
  const command = program
    .command("init")
    .description("write a project with a small template; it overwrites nothing")
    .argument("[directory]", "where to write it", ".")
    .addOption(
      new Option(
        "--templates",
        "write a repository of templates, with GitHub workflows that review, push and roll out",
      ).conflicts(["cdktn", "hcl"]),
    )
    .option("--json", JSON_HELP)
    .action(init);
  withExamples(withKindOptions(command), [
    "init infra",
    "init infra --hcl",
    "init coder-templates --templates",
  ]);
}

const FOLDER = "templates/hello";
const REPOSITORY_STEPS = [
  "Push it to GitHub, with main as its branch, and give that repository:",
  "  the variable CODER_URL",
  "  the secret CODER_SESSION_TOKEN, of a template admin, to push",
  "  the secret CODER_ROLLOUT_TOKEN, of an owner or an organization admin, to roll out",
];

function init(out: string, options: KindOptions & { templates?: boolean; json?: boolean }): void {
  if (out === "") throw new UsageError("the directory is empty; write . for the current one");
  const kind = kindOf(options);
  const props = { name: "hello", versions: [{ directory: `./${FOLDER}`, active: true }] };
  const heading = ["It finds Coder through CODER_URL and CODER_SESSION_TOKEN, or through `coder login`."];
  const files = [
    ...(options.templates
      ? repositoryFiles(FOLDER)
      : projectFiles({ kind, heading, declarations: [{ id: "hello", props }] })),
    { path: `${FOLDER}/main.tf`, bytes: TEMPLATE },
  ];
  writeTree(out, files);
  const steps = options.templates
    ? REPOSITORY_STEPS
    : [`To deploy it, run this there: ${deployCommand(kind)}`];
  if (options.json) printJson({ out, files: files.map(({ path }) => path) });
  else print([visible(`Wrote a project to ${out}`), ...steps]);
}
