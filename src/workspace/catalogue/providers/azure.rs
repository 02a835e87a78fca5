use crate::workspace::catalogue::rules::{Change, grows_or_is_refused, replaces, replaces_unless_respelt};
use crate::workspace::catalogue::{Effect, Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

const LOCATED: ResourceType = ResourceType {
    replaced_by: "name resource_group_name",
    rules: &[("location", replaces_unless_respelt)],
    ..UNLISTED
};

pub const PROVIDER: Provider = Provider {
    name: "azurerm",
    source: "hashicorp/terraform-provider-azurerm: internal/provider/provider.go",
    locates: "subscription_id tenant_id environment metadata_host",
    harmless: "features client_secret client_certificate_password partner_id disable_correlation_request_id
        disable_terraform_partner_id resource_provider_registrations resource_providers_to_register
        storage_use_azuread",
    types: &[
        ResourceType {
            names: "azurerm_managed_disk",
            source: "hashicorp/terraform-provider-azurerm: internal/services/compute/managed_disk_resource.go",
            replaced_by: "name resource_group_name create_option edge_zone zone gallery_image_reference_id
                hyper_v_generation image_reference_id logical_sector_size security_type source_resource_id
                source_uri storage_account_id trusted_launch_enabled",
            in_place: "disk_access_id disk_iops_read_only disk_iops_read_write disk_mbps_read_only
                disk_mbps_read_write max_shares network_access_policy on_demand_bursting_enabled os_type
                public_network_access_enabled storage_account_type tags tier",
            rules: &[("location", replaces_unless_respelt), ("disk_size_gb", grows_or_is_refused)],
            empty_by_default: "edge_zone zone",
            remembered: "disk_size_gb logical_sector_size source_uri",
            ..LOCATED
        },
        ResourceType {
            names: "azurerm_linux_virtual_machine azurerm_windows_virtual_machine",
            source: "hashicorp/terraform-provider-azurerm: internal/services/compute/{linux,windows}_virtual_machine_resource.go",
            replaced_by: "name resource_group_name admin_username admin_password computer_name custom_data
                eviction_policy priority secure_boot_enabled source_image_id source_image_reference timezone
                vtpm_enabled zone os_disk.name os_disk.storage_account_type os_disk.diff_disk_settings",
            in_place: "boot_diagnostics encryption_at_host_enabled identity license_type max_bid_price
                network_interface_ids os_disk.caching os_disk.write_accelerator_enabled patch_mode size tags
                user_data",
            rules: &[("location", replaces_unless_respelt), ("os_disk.disk_size_gb", grows_or_is_refused)],
            defaults: &[("priority", "Regular")],
            empty_by_default: "custom_data zone",
            remembered: "computer_name os_disk.name os_disk.disk_size_gb",
            kept: "id virtual_machine_id",
            ..LOCATED
        },
        ResourceType {
            names: "azurerm_storage_account",
            source: "hashicorp/terraform-provider-azurerm: internal/services/storage/storage_account_resource.go",
            replaced_by: "name resource_group_name account_tier is_hns_enabled nfsv3_enabled",
            in_place: "access_tier allow_nested_items_to_be_public https_traffic_only_enabled min_tls_version
                network_rules public_network_access_enabled shared_access_key_enabled tags",
            rules: &[
                ("location", replaces_unless_respelt),
                ("account_replication_type", replaces_across_zones),
            ],
            kept: "id primary_blob_endpoint primary_file_endpoint",
            ..LOCATED
        },
        ResourceType {
            names: "azurerm_resource_group",
            source: "hashicorp/terraform-provider-azurerm: internal/services/resource/resource_group_resource.go",
            holds: Holds::Others,
            in_place: "managed_by tags",
            ..LOCATED
        },
        ResourceType {
            names: "azurerm_virtual_network",
            source: "hashicorp/terraform-provider-azurerm: internal/services/network/virtual_network_resource.go",
            holds: Holds::Nothing,
            in_place: "address_space dns_servers flow_timeout_in_minutes subnet tags",
            ..LOCATED
        },
        ResourceType {
            names: "azurerm_subnet",
            source: "hashicorp/terraform-provider-azurerm: internal/services/network/subnet_resource.go",
            holds: Holds::Nothing,
            replaced_by: "name resource_group_name virtual_network_name",
            in_place: "address_prefixes delegation private_endpoint_network_policies",
            ..LOCATED
        },
        ResourceType {
            names: "azurerm_network_interface",
            source: "hashicorp/terraform-provider-azurerm: internal/services/network/network_interface_resource.go",
            holds: Holds::Nothing,
            in_place: "accelerated_networking_enabled dns_servers ip_configuration ip_forwarding_enabled tags",
            ..LOCATED
        },
    ],
    ..UNLISTED_PROVIDER
};

/// An account cannot change between the kinds of replication that span zones and those that do not.
fn replaces_across_zones(change: &Change) -> Effect {
    match change.texts() {
        Some((old, new)) if old.ends_with("ZRS") == new.ends_with("ZRS") => Effect::InPlace,
        Some(_) => replaces(change),
        None => Effect::Unknown,
    }
}
