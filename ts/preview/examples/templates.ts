const main = `terraform {
  required_providers {
    coder  = { source = "coder/coder", version = "~> 2.5" }
    docker = { source = "kreuzwerker/docker", version = "~> 3.0" }
  }
}

data "coder_workspace" "me" {}

data "coder_parameter" "memory" {
  name         = "memory"
  display_name = "Memory"
  description  = "How much memory the workspace may use."
  type         = "number"
  default      = 4096
  mutable      = true

  option {
    name  = "4 GiB"
    value = 4096
  }
  option {
    name  = "8 GiB"
    value = 8192
  }
}

data "coder_parameter" "repository" {
  name         = "repository"
  display_name = "Repository"
  description  = "Cloned into the home folder on the first start."
  type         = "string"
}

resource "coder_agent" "main" {
  os             = "linux"
  arch           = "amd64"
  startup_script = file("\${path.module}/scripts/start.sh")

  env = {
    REPOSITORY = data.coder_parameter.repository.value
    NPM_TOKEN  = var.registry_token
  }
}

module "editor" {
  count    = data.coder_workspace.me.start_count
  source   = "registry.coder.com/coder/code-server/coder"
  version  = "~> 1.0"
  agent_id = coder_agent.main.id
}

resource "docker_image" "workspace" {
  name = "workspace-\${data.coder_workspace.me.id}"

  build {
    context    = "\${path.module}/build"
    build_args = { BASE = var.image, PACKAGES = join(" ", var.packages) }
  }
}

# The container goes when the workspace stops. The home folder stays.
resource "docker_container" "workspace" {
  count   = data.coder_workspace.me.start_count
  name    = "workspace-\${data.coder_workspace.me.id}"
  image   = docker_image.workspace.image_id
  memory  = data.coder_parameter.memory.value
  command = ["sh", "-c", coder_agent.main.init_script]
  env     = ["CODER_AGENT_TOKEN=\${coder_agent.main.token}"]

  volumes {
    volume_name    = "home-\${data.coder_workspace.me.id}"
    container_path = "/root"
  }
}
`;

const variables = `variable "image" {
  description = "The image that workspaces are built on."
  type        = string
  default     = "ubuntu:22.04"
}

variable "packages" {
  description = "Installed in every workspace."
  type        = list(string)
  default     = ["curl", "git"]
}

variable "registry_token" {
  description = "Lets workspaces install private packages."
  type        = string
  sensitive   = true
}
`;

const readme = `# Docker workspace

![A container](docs/icon.svg)

One container for each developer, with an editor in the browser and a home folder that **survives
restarts**. The image is built from [build/Dockerfile](build/Dockerfile).

## What you are asked

| Parameter  | Meaning                             |
| ---------- | ----------------------------------- |
| Memory     | 4 or 8 GiB. It can be changed later |
| Repository | Cloned on the first start           |

## Adding a package

\`\`\`hcl
packages = ["curl", "git", "jq"]
\`\`\`
`;

const dockerfile = `ARG BASE
FROM \${BASE}

ARG PACKAGES
RUN apt-get update \\
 && apt-get install --yes --no-install-recommends ca-certificates \${PACKAGES} \\
 && rm -rf /var/lib/apt/lists/*

WORKDIR /root
`;

const start = `#!/bin/sh
set -eu

# Only the first start clones: later ones keep the developer's work.
if [ ! -d "$HOME/project" ]; then
  git clone "$REPOSITORY" "$HOME/project"
fi
`;

const icon = `<svg xmlns="http://www.w3.org/2000/svg" width="96" height="64" viewBox="0 0 96 64">
  <rect width="96" height="64" rx="10" fill="#4f5bd5" />
  <path d="M20 16v32M34 16v32M48 16v32M62 16v32M76 16v32" stroke="#fff" stroke-width="5" />
</svg>
`;

const notes = "Ask the platform team before changing the base image.\n";

const common = {
  "README.md": readme,
  "variables.tf": variables,
  "build/Dockerfile": dockerfile,
  "docs/icon.svg": icon,
  "scripts/start.sh": start,
  "scripts/doctor": "#!/bin/sh\ngit --version && curl --version\n",
  "terraform.tfstate": "{}\n",
  ".terraform/modules/modules.json": "{}\n",
  ".editorconfig": "root = true\n",
};

export const docker = {
  ...common,
  "main.tf": main,
  "NOTES.txt": notes,
  "build/motd": "Welcome to your workspace.\n",
  "terraform.tfvars": `image          = "ubuntu:24.04"\nregistry_token = "example-token-one"\n`,
};

export const dockerNext = {
  ...common,
  "main.tf": main
    .replace("default      = 4096", "default      = 8192")
    .replace(/ {2}option \{\n {4}name {2}= "4 GiB"[^}]+\}\n/, "")
    .replace("  command =", '  restart = "unless-stopped"\n  command ='),
  "docs/NOTES.txt": notes,
  "scripts/stop.sh": `#!/bin/sh\n# Keeps unsaved work findable.\ngit -C "$HOME/project" stash --include-untracked\n`,
  "terraform.tfvars": `image          = "debian:13"\nregistry_token = "example-token-two"\n`,
};

export const broken = {
  "main.tf": `variable "replicas" {
  type    = number
  default = 1
}

variable "region" {
  type = string
}

resource "coder_agent" "main" {
  os             = "linux"
  arch           = "amd64"
  startup_script = file("\${path.module}/.startup.sh")
}
`,
  ".startup.sh": start,
  "terraform.tfvars": `region   = "eu-west"\nreplicas = [1, 2]\n`,
  "zones.auto.tfvars": `zone = "a\n`,
};
