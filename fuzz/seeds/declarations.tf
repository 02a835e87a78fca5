terraform {
  required_providers {
    coder = { source = "coder/coder", version = "~> 2" }
  }
}
variable "e" {
  default   = ["x"]
  sensitive = true
}
module "m" { source = "../m" }
data "coder_parameter" "p" {
  default = try(file("${path.module}/x"), a.*.b[*].c.0, provider::p::f(d...))
  option { name = "o" }
}
