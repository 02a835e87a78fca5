use crate::workspace::catalogue::rules::{grows_or_is_refused, grows_or_is_unknown};
use crate::workspace::catalogue::{Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "linode",
    source: "linode/terraform-provider-linode: linode/provider.go",
    locates: "url config_path config_profile",
    harmless: "ua_prefix min_retry_delay_ms max_retry_delay_ms event_poll_ms disable_internal_cache
        skip_instance_ready_poll skip_instance_delete_poll skip_implicit_reboots",
    types: &[
        ResourceType {
            names: "linode_volume",
            source: "linode/terraform-provider-linode: linode/volume/framework_schema_resource.go",
            replaced_by: "region encryption",
            in_place: "label linode_id tags",
            rules: &[("size", grows_or_is_refused)],
            defaults: &[("size", "20")],
            ..UNLISTED
        },
        ResourceType {
            names: "linode_instance",
            source: "linode/terraform-provider-linode: linode/instance/schema_resource.go",
            replaced_by: "image authorized_keys authorized_users backup_id disk_encryption firewall_id
                metadata.user_data stackscript_id stackscript_data",
            in_place: "label alerts backups_enabled booted group private_ip resize_disk tags type watchdog_enabled",
            ..UNLISTED
        },
        ResourceType {
            names: "linode_instance_disk",
            source: "linode/terraform-provider-linode: linode/instancedisk/framework_resource_schema.go",
            replaced_by:
                "linode_id authorized_keys authorized_users filesystem image root_pass stackscript_id
                stackscript_data",
            in_place: "label",
            rules: &[("size", grows_or_is_unknown)],
            ..UNLISTED
        },
        ResourceType {
            names: "linode_instance_config",
            source: "The type's name: it says how a machine boots",
            holds: Holds::Nothing,
            ..UNLISTED
        },
    ],
    ..UNLISTED_PROVIDER
};
