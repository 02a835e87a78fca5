resource "terraform_data" "greeting" {
  input = "Hello from Python"
}
