# Plain Terraform or OpenTofu. Run `cdktf-coder install-provider` first.
terraform {
  required_providers {
    codercdk = { source = "codercdk.invalid/cdktf-coder/codercdk" }
  }
}

variable "licence_key" {
  type      = string
  sensitive = true
  ephemeral = true
}

resource "codercdk_template" "plain" {
  name = "plain"

  versions = [{
    directory         = "${path.module}/template"
    active            = true
    tf_vars           = { greeting = "Hello from HCL" }
    sensitive_tf_vars = { licence_key = var.licence_key }
    test              = {}
  }]
}
