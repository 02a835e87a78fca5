use crate::workspace::catalogue::rules::grows_or_is_refused;
use crate::workspace::catalogue::{Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "vsphere",
    source: "vmware/terraform-provider-vsphere: vsphere/provider.go",
    locates: "vsphere_server vcenter_server",
    harmless: "user password allow_unverified_ssl api_timeout vim_keep_alive persist_session vim_session_path
        rest_session_path client_debug client_debug_path client_debug_path_run",
    types: &[ResourceType {
        names: "vsphere_virtual_machine",
        source: "vmware/terraform-provider-vsphere: vsphere/resource_vsphere_virtual_machine.go",
        replaced_by: "replace_trigger datastore_path clone.template_uuid clone.linked_clone",
        in_place: "name annotation folder num_cpus num_cores_per_socket memory cpu_hot_add_enabled
            memory_hot_add_enabled extra_config firmware guest_id network_interface resource_pool_id datastore_id
            host_system_id scsi_type clone.timeout force_power_off migrate_wait_timeout poweron_timeout
            shutdown_wait_timeout wait_for_guest_ip_timeout wait_for_guest_net_routable wait_for_guest_net_timeout",
        rules: &[("disk.size", grows_or_is_refused)],
        empty_by_default: "replace_trigger",
        kept: "id uuid moid",
        ..UNLISTED
    }],
    ..UNLISTED_PROVIDER
};
