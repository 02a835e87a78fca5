module "workspace" {
  source = "../../modules/workspace"
  image  = "golang:1"
}
