use crate::workspace::catalogue::rules::{Change, grows_or_is_replaced, replaces, unknown};
use crate::workspace::catalogue::{Effect, Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "google",
    source: "hashicorp/terraform-provider-google: google/provider/provider.go",
    locates: "project region zone universe_domain",
    harmless:
        "batching billing_project user_project_override request_timeout request_reason poll_interval scopes
        default_labels add_terraform_attribution_label terraform_attribution_label_addition_strategy",
    finds_newest: &[("google_compute_image", Some("family")), ("google_compute_image", Some("most_recent"))],
    types: &[
        ResourceType {
            names: "google_compute_disk",
            source: "hashicorp/terraform-provider-google: google/services/compute/resource_compute_disk.go",
            replaced_by: "name architecture description disk_encryption_key physical_block_size_bytes project",
            in_place: "access_mode labels provisioned_throughput create_snapshot_before_destroy
                create_snapshot_before_destroy_prefix",
            rules: &[
                ("size", grows_or_is_replaced),
                ("provisioned_iops", replaces_unless_hyperdisk),
                ("snapshot source_disk storage_pool type zone", replaces_unless_same_link),
                ("image", replaces_unless_same_image),
            ],
            defaults: &[("type", "pd-standard")],
            empty_by_default: "description disk_encryption_key image snapshot source_disk",
            remembered: "physical_block_size_bytes provisioned_iops size",
            kept: "id self_link disk_id zone project",
            ..UNLISTED
        },
        ResourceType {
            names: "google_compute_instance",
            source: "hashicorp/terraform-provider-google: google/services/compute/resource_compute_instance.go",
            replaced_by: "name hostname project boot_disk.device_name boot_disk.mode guest_accelerator
                scheduling.preemptible scheduling.provisioning_model",
            in_place:
                "allow_stopping_for_update attached_disk can_ip_forward deletion_protection desired_status
                enable_display labels machine_type metadata min_cpu_platform network_interface.access_config
                resource_policies scheduling.automatic_restart scheduling.on_host_maintenance service_account
                shielded_instance_config tags",
            rules: &[
                ("zone boot_disk.source", replaces_unless_same_link),
                ("boot_disk.initialize_params.image", replaces_unless_same_image),
                // It does not if the same script moves to or from `metadata`, and so is set on one side only.
                ("metadata_startup_script", replaces),
                ("attached_disk.force_attach", unknown),
            ],
            defaults: &[("scheduling.preemptible", "false"), ("boot_disk.mode", "READ_WRITE")],
            empty_by_default: "hostname",
            kept: "id self_link instance_id zone project",
            ..UNLISTED
        },
        ResourceType {
            names: "google_compute_network",
            source: "hashicorp/terraform-provider-google: google/services/compute/resource_compute_network.go",
            holds: Holds::Nothing,
            replaced_by: "name project auto_create_subnetworks description",
            in_place: "routing_mode delete_default_routes_on_create",
            kept: "id self_link",
            ..UNLISTED
        },
        ResourceType {
            names: "google_compute_subnetwork",
            source: "hashicorp/terraform-provider-google: google/services/compute/resource_compute_subnetwork.go",
            holds: Holds::Nothing,
            replaced_by: "name project description",
            in_place: "log_config private_ip_google_access secondary_ip_range",
            rules: &[("network region", replaces_unless_same_link)],
            kept: "id self_link",
            ..UNLISTED
        },
        ResourceType {
            names: "google_compute_address",
            source: "hashicorp/terraform-provider-google: google/services/compute/resource_compute_address.go",
            holds: Holds::Nothing,
            replaced_by: "name project address address_type description network_tier",
            in_place: "labels",
            kept: "id self_link address",
            ..UNLISTED
        },
        ResourceType {
            names: "google_service_account google_service_account_key google_compute_attached_disk",
            source: "The types' names, which are those of accounts and links between resources",
            holds: Holds::Nothing,
            ..UNLISTED
        },
    ],
    ..UNLISTED_PROVIDER
};

fn replaces_unless_hyperdisk(change: &Change) -> Effect {
    let kind = (change.sibling)("type");
    change.replaces_if(kind.text().map(|kind| !kind.contains("hyperdisk")))
}

fn last_part(link: &str) -> &str {
    link.rsplit('/').next().unwrap_or(link)
}

/// The provider takes a resource's name and its URL for the same, but two projects may share a name.
fn replaces_unless_same_link(change: &Change) -> Effect {
    match change.texts() {
        Some((old, new)) if last_part(old) == last_part(new) => Effect::Unknown,
        _ => replaces(change),
    }
}

/// The provider also takes a family, such as `debian-12`, for any image whose name has the family's words.
fn replaces_unless_same_image(change: &Change) -> Effect {
    let is_family_of = |family: &str, image: &str| {
        last_part(family).split('-').all(|word| word == "lts" || last_part(image).contains(word))
    };
    match change.texts() {
        Some((old, new)) if is_family_of(old, new) || is_family_of(new, old) => Effect::Unknown,
        _ => replaces(change),
    }
}
