variable "seats" {
  type = number
}

variable "licence_key" {
  type      = string
  sensitive = true
}

resource "terraform_data" "licence" {
  input = { seats = var.seats, key = var.licence_key }
}
