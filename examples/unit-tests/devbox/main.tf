variable "cpu" {
  type    = number
  default = 2
}

variable "packages" {
  type = list(string)
}

variable "registry_token" {
  type      = string
  sensitive = true
}

resource "terraform_data" "machine" {
  input = {
    cpu      = var.cpu
    packages = join(" ", var.packages)
    script   = file("${path.module}/start.sh")
    token    = var.registry_token
  }
}
