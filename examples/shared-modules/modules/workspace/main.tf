terraform {
  required_providers {
    coder  = { source = "coder/coder" }
    docker = { source = "kreuzwerker/docker" }
  }
}

variable "image" {
  type = string
}

data "coder_workspace" "this" {}

resource "coder_agent" "dev" {
  os   = "linux"
  arch = "amd64"
}

resource "docker_container" "dev" {
  count   = data.coder_workspace.this.start_count
  name    = "dev-${data.coder_workspace.this.id}"
  image   = var.image
  command = ["sh", "-c", coder_agent.dev.init_script]
  env     = ["CODER_AGENT_TOKEN=${coder_agent.dev.token}"]
}
