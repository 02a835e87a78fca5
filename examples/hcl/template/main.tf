variable "greeting" {
  type = string
}

variable "licence_key" {
  type      = string
  sensitive = true
}

resource "terraform_data" "greeting" {
  input = var.greeting
}
