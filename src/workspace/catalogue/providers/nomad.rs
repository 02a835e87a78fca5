use crate::workspace::catalogue::rules::grows_or_is_unknown;
use crate::workspace::catalogue::{Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "nomad",
    source: "hashicorp/terraform-provider-nomad: nomad/provider.go",
    locates: "address region",
    harmless: "http_auth secret_id auth_jwt ca_file ca_pem cert_file cert_pem key_file key_pem skip_verify",
    types: &[
        ResourceType {
            names: "nomad_csi_volume",
            source: "hashicorp/terraform-provider-nomad: internal/framework/provider/volumes/resource_csi_volume.go",
            replaced_by: "namespace volume_id plugin_id snapshot_id clone_id",
            in_place: "name capability mount_options",
            rules: &[("capacity_min capacity_max", grows_or_is_unknown)],
            defaults: &[("namespace", "default")],
            ..UNLISTED
        },
        ResourceType {
            names: "nomad_namespace",
            source: "hashicorp/terraform-provider-nomad: nomad/resource_namespace.go",
            holds: Holds::Others,
            replaced_by: "name",
            in_place: "description quota meta capabilities node_pool_config",
            ..UNLISTED
        },
        ResourceType {
            names: "nomad_job",
            source: "The type's name: a job keeps what must last in volumes",
            holds: Holds::Nothing,
            ..UNLISTED
        },
    ],
    ..UNLISTED_PROVIDER
};
