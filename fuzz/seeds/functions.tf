terraform {
  required_version = ">= 1.5, != 1.6.0"
  required_providers {
    coder = { source = "coder/coder", version = "~> 2.4" }
  }
}

variable "teams" {
  type    = map(object({ size = optional(number, 1.5), zones = optional(set(string), []) }))
  default = { a = {}, b = { zones = ["x", 1] } }
}

data "coder_parameter" "size" {
  name    = "size"
  type    = "number"
  default = 2
  mutable = true
  option {
    name  = "Two"
    value = 2
  }
  option {
    name  = "Four"
    value = 4
  }
}

data "coder_workspace_preset" "small" {
  name       = "Small"
  parameters = { size = 2 }
  prebuilds {
    instances = 1
  }
}

locals {
  size    = data.coder_parameter.size.value
  yaml    = yamlencode(yamldecode("a: &b [1, yes, 0x1F]\nc: *b\nd: |\n  text\n"))
  rows    = csvdecode("a,b\n1,\"2\"")[*].a
  subnets = concat(cidrsubnets("10.0.0.0/8", 4, local.size), [cidrhost("fd00::/64", -2)])
  text    = formatlist("%-8.3f %5v %[1]x %q", range(1, 3), pow(2, local.size) / 3, "é")
  date    = formatdate("EEE, DD MMM YYYY 'at' hh:mm ZZZ", timeadd("2024-02-29T00:00:00Z", "-1.5h"))
  files   = { for path in fileset(path.module, "**/*.{tf,md}") : path => filesha1(path) }
  sets    = setproduct(setunion(var.teams.b.zones, [true]), chunklist(regexall("(a)|b", "ab"), 1))
  digits  = parseint(substr(md5(templatestring(local.yaml, {})), -4, 4), 16) % 0.7
}

resource "coder_agent" "main" {
  os             = "linux"
  startup_script = "#!/bin/sh\r\necho '${local.date}' # a\r\n"
}

resource "terraform_data" "disk" {
  input            = { 2 = local.sets, 4 = local.files }[local.size]
  triggers_replace = [local.size, timestamp()]
}
