terraform {
  required_providers {
    coder = { source = "coder/coder" }
  }
}

variable "registry_token" {
  description = "Lets the machine pull its image."
  type        = string
  sensitive   = true
}

data "coder_workspace" "this" {}

# These two stand for a disk and a machine, so that the template builds on any Coder.
resource "terraform_data" "home" {
  input = data.coder_workspace.this.id
}

resource "terraform_data" "machine" {
  count = data.coder_workspace.this.start_count
  input = { image = "node:22", token = var.registry_token }
}
