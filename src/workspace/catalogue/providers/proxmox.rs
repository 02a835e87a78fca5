use crate::workspace::catalogue::rules::{Change, grows_or_is_refused};
use crate::workspace::catalogue::{Effect, Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "proxmox",
    source: "bpg/terraform-provider-proxmox: fwprovider/provider.go",
    locates: "endpoint",
    harmless: "api_token auth_ticket csrf_prevention_token username password otp insecure min_tls ssh tmp_dir
        random_vm_ids random_vm_id_start random_vm_id_end",
    types: &[
        ResourceType {
            names: "proxmox_virtual_environment_vm",
            source: "bpg/terraform-provider-proxmox: proxmoxtf/resource/vm/vm.go and disk/schema.go",
            replaced_by: "vm_id clone disk.file_id initialization.user_data_file_id initialization.vendor_data_file_id
                initialization.network_data_file_id initialization.meta_data_file_id initialization.type",
            in_place: "name description acpi agent bios boot_order cpu memory migrate network_device on_boot
                operating_system pool_id protection reboot reboot_after_update scsi_hardware serial_device started
                startup stop_on_destroy tags vga disk.aio disk.backup disk.cache disk.discard disk.iothread disk.ssd
                initialization.dns initialization.ip_config timeout_clone timeout_create timeout_migrate
                timeout_reboot timeout_shutdown_vm timeout_start_vm timeout_stop_vm",
            rules: &[("node_name", replaces_unless_migrated), ("disk.size", grows_or_is_refused)],
            kept: "id vm_id",
            ..UNLISTED
        },
        ResourceType {
            names: "proxmox_virtual_environment_file",
            source: "bpg/terraform-provider-proxmox: proxmoxtf/resource/file.go",
            holds: Holds::Nothing,
            replaced_by: "content_type datastore_id file_mode node_name source_file source_raw",
            in_place: "overwrite timeout_upload",
            ..UNLISTED
        },
    ],
    ..UNLISTED_PROVIDER
};

fn replaces_unless_migrated(change: &Change) -> Effect {
    change.replaces_if(change.flag("migrate").map(|migrates| !migrates))
}
