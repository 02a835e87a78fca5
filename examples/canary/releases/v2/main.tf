resource "terraform_data" "toolchain" {
  input = { node = "24" }
}
