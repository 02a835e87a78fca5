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

/** An agent, with a machine that runs it as a process of the provisioner. That takes `coder` on its PATH. */
export function liveAgent(name: string, script: string): string {
  const start = [
    'folder="/tmp/agent-${self.input}" && mkdir -p $folder && cd $folder',
    "coder agent --auth=token --no-reap --devcontainers-enable=false --pprof-address= --prometheus-address= --debug-address= --log-dir=$folder --script-data-dir=$folder >/dev/null 2>&1 &",
    "printf $! >pid",
  ];
  const environment = `{ CODER_AGENT_URL = data.coder_workspace.me.access_url, CODER_AGENT_TOKEN = coder_agent.${name}.token }`;
  return (
    agent(name, `startup_script = "${script}"`) +
    resource(
      `runs_${name}`,
      WHILE_RUNNING,
      `input = coder_agent.${name}.id`,
      `triggers_replace = coder_agent.${name}.token`,
      block(
        'provisioner "local-exec"',
        `command = ${JSON.stringify(start.join("\n"))}`,
        `environment = ${environment}`,
      ),
      block(
        'provisioner "local-exec"',
        "when = destroy",
        'command = "kill -9 $(cat /tmp/agent-${self.input}/pid); rm -rf /tmp/agent-${self.input}"',
      ),
    )
  );
}

export const agent = (name: string, ...lines: string[]) =>
  block(`resource "coder_agent" "${name}"`, 'os = "linux"', 'arch = "amd64"', ...lines);
