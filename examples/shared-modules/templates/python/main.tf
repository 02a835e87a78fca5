module "workspace" {
  source = "../../modules/workspace"
  image  = "python:3"
}
