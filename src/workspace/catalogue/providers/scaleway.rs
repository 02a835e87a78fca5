use crate::workspace::catalogue::rules::{Change, grows_or_is_replaced};
use crate::workspace::catalogue::{Effect, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "scaleway",
    source: "scaleway/terraform-provider-scaleway: provider/sdkv2.go",
    locates: "api_url organization_id profile project_id region zone",
    // It belongs to its `access_key`, which may be another account's.
    harmless: "secret_key",
    types: &[
        ResourceType {
            names: "scaleway_block_volume",
            source: "scaleway/terraform-provider-scaleway: internal/services/block/volume.go",
            replaced_by: "instance_volume_id project_id zone",
            in_place: "name tags",
            rules: &[("size_in_gb", grows_or_is_replaced)],
            remembered: "instance_volume_id size_in_gb",
            ..UNLISTED
        },
        ResourceType {
            names: "scaleway_instance_server",
            source: "scaleway/terraform-provider-scaleway: internal/services/instance/server.go",
            replaced_by: "project_id zone root_volume.volume_type",
            in_place: "name additional_volume_ids cloud_init enable_dynamic_ip ip_id ip_ids private_network protected
                replace_on_type_change security_group_id state tags user_data",
            rules: &[("type", replaces_if_asked)],
            ..UNLISTED
        },
    ],
    ..UNLISTED_PROVIDER
};

fn replaces_if_asked(change: &Change) -> Effect {
    change.replaces_if(change.flag("replace_on_type_change"))
}
