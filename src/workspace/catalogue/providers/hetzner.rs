use crate::workspace::catalogue::rules::grows_or_is_refused;
use crate::workspace::catalogue::{Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "hcloud",
    source: "hetznercloud/terraform-provider-hcloud: hcloud/provider.go",
    locates: "endpoint endpoint_hetzner",
    harmless: "poll_interval poll_function",
    finds_newest: &[("hcloud_image", Some("most_recent"))],
    types: &[
        ResourceType {
            names: "hcloud_volume",
            source: "hetznercloud/terraform-provider-hcloud: internal/volume/resource.go",
            replaced_by: "location",
            in_place: "name server_id automount delete_protection format labels",
            rules: &[("size", grows_or_is_refused)],
            remembered: "location",
            kept: "id linux_device location",
            ..UNLISTED
        },
        ResourceType {
            names: "hcloud_server",
            source: "hetznercloud/terraform-provider-hcloud: internal/server/resource.go",
            replaced_by: "image location ssh_keys user_data",
            in_place:
                "name server_type backups delete_protection firewall_ids keep_disk labels network public_net
                rebuild_protection shutdown_before_deletion",
            empty_by_default: "ssh_keys user_data",
            remembered: "location",
            kept: "id location",
            ..UNLISTED
        },
    ],
    ..UNLISTED_PROVIDER
};
