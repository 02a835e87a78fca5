terraform {
  required_providers {
    coder  = { source = "coder/coder" }
    docker = { source = "kreuzwerker/docker" }
  }
}

data "coder_provisioner" "host" {}
data "coder_workspace" "this" {}

data "coder_parameter" "repository" {
  name         = "repository"
  display_name = "Repository"
  description  = "A Git URL to clone on the first start. Leave it empty for none."
  default      = ""
}

data "coder_parameter" "shell" {
  name         = "shell"
  display_name = "Shell"
  default      = "bash"

  option {
    name  = "Bash"
    value = "bash"
  }
  option {
    name  = "POSIX"
    value = "sh"
  }
}

locals {
  prefix = "coder-${data.coder_workspace.this.id}"
  # Each change to the recipe gets its own tag, so that the next start builds it.
  recipe = sha256(jsonencode([file("${path.module}/build/Dockerfile"), var.base_image, var.packages]))
}

resource "coder_agent" "dev" {
  os   = "linux"
  arch = data.coder_provisioner.host.arch
  env = {
    REPOSITORY = data.coder_parameter.repository.value
    SHELL      = "/bin/${data.coder_parameter.shell.value}"
  }
}

resource "coder_script" "prepare" {
  agent_id     = coder_agent.dev.id
  display_name = "Prepare the home folder"
  script       = file("${path.module}/prepare.sh")
  run_on_start = true
}

resource "docker_image" "dev" {
  name         = "docker-dev:${substr(local.recipe, 0, 12)}"
  keep_locally = true

  build {
    context    = "${path.module}/build"
    build_args = { BASE_IMAGE = var.base_image, PACKAGES = join(" ", var.packages) }
  }
}

resource "docker_volume" "home" {
  name = "${local.prefix}-home"
}

resource "docker_container" "dev" {
  count    = data.coder_workspace.this.start_count
  name     = local.prefix
  hostname = data.coder_workspace.this.name
  image    = docker_image.dev.image_id
  memory   = var.memory_gb * 1024
  command  = ["sh", "-c", coder_agent.dev.init_script]
  env      = ["CODER_AGENT_TOKEN=${coder_agent.dev.token}"]

  volumes {
    volume_name    = docker_volume.home.name
    container_path = "/home/dev"
  }
}
