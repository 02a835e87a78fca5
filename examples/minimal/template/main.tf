# This builds on any Coder, since it needs no provider. Put your own template in its place.
resource "terraform_data" "greeting" {
  input = "Hello from cdktf-coder"
}
