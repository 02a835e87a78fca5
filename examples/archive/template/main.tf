resource "terraform_data" "welcome" {
  input = file("${path.module}/welcome.txt")
}
