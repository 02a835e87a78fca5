use crate::workspace::catalogue::{Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "incus",
    source: "lxc/terraform-provider-incus: internal/provider/provider.go",
    locates: "config_dir default_remote remote",
    harmless: "accept_remote_certificate generate_client_certificates",
    types: &[
        ResourceType {
            names: "incus_instance",
            source: "lxc/terraform-provider-incus: internal/instance/resource_instance.go",
            replaced_by: "type image ephemeral project remote architecture source_instance source_file",
            in_place: "name description running profiles config device file exec wait_for",
            defaults: &[("ephemeral", "false")],
            empty_by_default: "image project remote source_instance source_file",
            kept: "architecture",
            ..UNLISTED
        },
        ResourceType {
            names: "incus_storage_volume",
            source: "lxc/terraform-provider-incus: internal/storage/resource_storage_volume.go",
            replaced_by: "name pool type content_type project remote source_volume source_file",
            in_place: "description config file",
            defaults: &[("type", "custom"), ("content_type", "filesystem")],
            empty_by_default: "project remote source_volume source_file",
            kept: "",
            ..UNLISTED
        },
        ResourceType {
            names: "incus_storage_pool",
            source: "lxc/terraform-provider-incus: internal/storage/resource_storage_pool.go",
            holds: Holds::Others,
            replaced_by: "name driver project remote target",
            in_place: "description",
            ..UNLISTED
        },
        ResourceType {
            names: "incus_project",
            source: "lxc/terraform-provider-incus: internal/project/resource_project.go",
            holds: Holds::Others,
            replaced_by: "name remote",
            in_place: "description config force_destroy",
            ..UNLISTED
        },
        ResourceType {
            names: "incus_image incus_cached_image",
            source: "lxc/terraform-provider-incus: internal/image/resource_image.go",
            holds: Holds::Nothing,
            replaced_by: "source_image source_instance project remote",
            in_place: "alias",
            empty_by_default: "project remote",
            kept: "fingerprint resource_id created_at",
            ..UNLISTED
        },
        ResourceType {
            names: "incus_profile incus_network*",
            source: "The types' names, which are those of settings and networks",
            holds: Holds::Nothing,
            ..UNLISTED
        },
    ],
    ..UNLISTED_PROVIDER
};
