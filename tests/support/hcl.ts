// Pieces of templates. They need no provider but coder/coder.
export const WORKSPACE = `terraform {
  required_providers {
    coder = { source = "coder/coder" }
  }
}
data "coder_workspace" "me" {}
`;
export const WHILE_RUNNING = "count = data.coder_workspace.me.start_count";

export const block = (header: string, ...lines: string[]) => `${header} {\n${lines.join("\n")}\n}\n`;
export const parameter = (name: string, ...lines: string[]) =>
  block(`data "coder_parameter" "${name}"`, `name = "${name}"`, ...lines);
export const options = (...values: string[]) =>
  values.map((value) => block("option", `name = "${value}"`, `value = "${value}"`)).join("");
export const resource = (name: string, ...lines: string[]) =>
  block(`resource "terraform_data" "${name}"`, ...lines);
export const moved = (from: string, to: string) => block("moved", `from = ${from}`, `to = ${to}`);
export const main = (...blocks: string[]) => ({ "main.tf": WORKSPACE + blocks.join("") });

/** An immutable parameter with these options, of which the first is the default. */
export const region = (...values: string[]) =>
  parameter("region", `default = "${values[0]}"`, options(...values));
