variable "greeting" {
  type    = string
  default = "Hello"
}

resource "terraform_data" "note" {
  input = "${var.greeting} from the scratchpad"
}
