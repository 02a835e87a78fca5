use crate::workspace::catalogue::rules::{grows_or_is_refused, replaces_unless_respelt};
use crate::workspace::catalogue::{Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "oci",
    source: "coder/registry: the provider block of the template oci-linux",
    locates: "region tenancy_ocid",
    harmless: "user_ocid fingerprint private_key",
    finds_newest: &[("oci_core_images", None)],
    types: &[ResourceType {
        names: "oci_core_volume",
        source: "oracle/terraform-provider-oci: internal/service/core/core_volume_resource.go",
        replaced_by: "backup_policy_id size_in_mbs source_details volume_backup_id",
        in_place: "block_volume_replicas compartment_id defined_tags display_name freeform_tags
            is_auto_tune_enabled kms_key_id vpus_per_gb",
        rules: &[("availability_domain", replaces_unless_respelt), ("size_in_gbs", grows_or_is_refused)],
        remembered: "backup_policy_id size_in_gbs size_in_mbs source_details volume_backup_id",
        ..UNLISTED
    }],
    ..UNLISTED_PROVIDER
};
