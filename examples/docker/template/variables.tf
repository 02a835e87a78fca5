variable "base_image" {
  description = "The Debian image that the workspace's image is built on."
  type        = string
  default     = "debian:13-slim"
}

variable "packages" {
  description = "Debian packages to add to the image."
  type        = list(string)
  default     = []
}

variable "memory_gb" {
  description = "The most memory that a workspace may use."
  type        = number
  default     = 4
}
