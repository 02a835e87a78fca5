data "coder_workspace" "me" {}

locals {
  zones = { for at, name in split(",", "a,b") : upper(name) => format("%s-%d", name, at) }
  size  = try(tonumber(data.coder_parameter.zone.value), max(length(local.zones), 10) % 3)
}

data "coder_parameter" "zone" {
  name    = "zone"
  default = values(local.zones)[0]
  dynamic "option" {
    for_each = local.zones
    content {
      name  = option.key
      value = option.value
    }
  }
}

resource "docker_volume" "home" {
  for_each = toset(keys(local.zones))
  name     = "%{for part in [each.key, local.size]}${part}%{endfor}${replace(data.coder_workspace.me.id, "/-+/", "")}"
  lifecycle {
    ignore_changes = [labels]
  }
}

module "m" {
  count  = data.coder_workspace.me.start_count > 0 ? 1 : 0
  source = "./m"
}

moved {
  from = docker_volume.old["A"]
  to   = docker_volume.home["A"]
}
