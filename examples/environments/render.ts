export interface Environment {
  name: string;
  image: string;
  /** The sizes that users may choose from. The first is the default. */
  memoryGb: number[];
}

/** `\${…}` reaches Coder as `${…}`: nothing in `files` needs escaping for the CDK or Terraform. */
export function render({ image, memoryGb }: Environment): string {
  const options = memoryGb.map(
    (size) => `
  option {
    name  = "${size} GB"
    value = ${size * 1024}
  }`,
  );

  return `terraform {
  required_providers {
    coder  = { source = "coder/coder" }
    docker = { source = "kreuzwerker/docker" }
  }
}

data "coder_workspace" "this" {}

data "coder_parameter" "memory" {
  name    = "memory"
  type    = "number"
  default = ${memoryGb[0] * 1024}
${options.join("\n")}
}

resource "coder_agent" "shell" {
  os   = "linux"
  arch = "amd64"
}

resource "docker_container" "shell" {
  count   = data.coder_workspace.this.start_count
  name    = "shell-\${data.coder_workspace.this.id}"
  image   = "${image}"
  memory  = data.coder_parameter.memory.value
  command = ["sh", "-c", coder_agent.shell.init_script]
  env     = ["CODER_AGENT_TOKEN=\${coder_agent.shell.token}"]
}
`;
}
