use crate::workspace::catalogue::rules::{grows_or_is_refused, replaces_unless_respelt};
use crate::workspace::catalogue::{Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "digitalocean",
    source: "digitalocean/terraform-provider-digitalocean: digitalocean/provider.go",
    locates: "api_endpoint spaces_endpoint",
    harmless: "requests_per_second http_retry_max http_retry_wait_min http_retry_wait_max",
    types: &[
        ResourceType {
            names: "digitalocean_volume",
            source: "digitalocean/terraform-provider-digitalocean: digitalocean/volume/resource_volume.go",
            replaced_by: "name description snapshot_id initial_filesystem_type initial_filesystem_label",
            in_place: "tags",
            rules: &[("size", grows_or_is_refused), ("region", replaces_unless_respelt)],
            empty_by_default: "description snapshot_id initial_filesystem_type initial_filesystem_label",
            kept: "id urn",
            ..UNLISTED
        },
        ResourceType {
            names: "digitalocean_droplet",
            source: "digitalocean/terraform-provider-digitalocean: digitalocean/droplet/resource_droplet.go",
            replaced_by: "image ssh_keys user_data monitoring droplet_agent vpc_uuid",
            in_place: "name size backups backup_policy graceful_shutdown resize_disk tags volume_ids",
            rules: &[("region", replaces_unless_respelt)],
            defaults: &[("monitoring", "false")],
            empty_by_default: "ssh_keys user_data",
            remembered: "region vpc_uuid",
            sets: "ssh_keys",
            kept: "id urn",
            ..UNLISTED
        },
        ResourceType {
            names: "digitalocean_project_resources digitalocean_record digitalocean_tag",
            source: "The types' names, which are those of labels and links between resources",
            holds: Holds::Nothing,
            ..UNLISTED
        },
    ],
    ..UNLISTED_PROVIDER
};
