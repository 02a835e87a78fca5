//! What is known of resource types: which hold data, and which of their arguments replace them.

use super::address::steps_of;
use super::blocks::TRIGGERS;
use crate::hcl::evaluate::evaluate;
use crate::hcl::partial::Val;
use crate::order::Order;
use crate::terraform::declarations::Declaration;

/// Types that start so hold nothing that a developer would miss.
const EMPTY_STARTS: &str = "coder_ random_ tls_ time_ null_ local_ envbuilder_ docker_image docker_network docker_registry_image \
    docker_tag incus_image incus_cached_image incus_profile incus_network kubernetes_secret kubernetes_config_map kubernetes_service \
    kubernetes_ingress kubernetes_deployment kubernetes_pod kubernetes_job aws_ec2_instance_state aws_key_pair aws_eip aws_vpc \
    aws_route aws_internet_gateway google_compute_address google_service_account digitalocean_project_resources \
    linode_instance_config proxmox_virtual_environment_file nomad_job";
/// Nor do those that have one of these words in their name.
const EMPTY_WORDS: &str =
    "iam role policy firewall security attachment association subnet subnetwork network ip dns ssh";

/// Type, then the arguments that replace it, those that do not, and those that must only grow. The rest
/// are in doubt. Each row is checked against its provider's source.
const TABLE: &[[&str; 4]] = &[
    ["terraform_data", "triggers_replace", "input", ""],
    ["null_resource", "triggers", "", ""],
    ["docker_volume", "name labels driver driver_opts", "", ""],
    [
        "kubernetes_persistent_volume_claim",
        "metadata.name metadata.namespace spec.access_modes spec.resources.limits spec.selector spec.volume_name spec.storage_class_name spec.volume_mode",
        "metadata.labels metadata.annotations wait_until_bound",
        "spec.resources.requests",
    ],
    [
        "aws_ebs_volume",
        "availability_zone encrypted kms_key_id multi_attach_enabled outpost_arn snapshot_id",
        "final_snapshot iops throughput type",
        "size",
    ],
    [
        "aws_instance",
        "ami associate_public_ip_address availability_zone ebs_optimized ephemeral_block_device hibernation host_id key_name placement_group private_ip \
         root_block_device.encrypted root_block_device.kms_key_id security_groups subnet_id tenancy",
        "credit_specification disable_api_stop disable_api_termination iam_instance_profile instance_type metadata_options monitoring \
         root_block_device.delete_on_termination root_block_device.iops root_block_device.tags root_block_device.throughput root_block_device.volume_type \
         source_dest_check user_data user_data_base64 user_data_replace_on_change volume_tags vpc_security_group_ids",
        "root_block_device.volume_size",
    ],
    [
        "google_compute_disk",
        "name architecture description disk_encryption_key image physical_block_size_bytes project snapshot source_disk storage_pool type zone",
        "access_mode provisioned_iops provisioned_throughput",
        "size",
    ],
    [
        "azurerm_managed_disk",
        "name location resource_group_name create_option edge_zone image_reference_id source_resource_id source_uri storage_account_id zone",
        "disk_iops_read_write disk_mbps_read_write network_access_policy os_type public_network_access_enabled storage_account_type tier",
        "disk_size_gb",
    ],
    [
        "digitalocean_volume",
        "name region description snapshot_id initial_filesystem_type initial_filesystem_label",
        "",
        "size",
    ],
    [
        "digitalocean_droplet",
        "image region ssh_keys user_data monitoring droplet_agent vpc_uuid",
        "name size backups graceful_shutdown resize_disk volume_ids",
        "",
    ],
    ["hcloud_volume", "location", "name server_id automount delete_protection", "size"],
    [
        "hcloud_server",
        "image location ssh_keys user_data",
        "name server_type backups firewall_ids network public_net keep_disk",
        "",
    ],
    [
        "incus_instance",
        "type image ephemeral project remote target architecture",
        "name description running profiles config device file exec wait_for",
        "",
    ],
    ["incus_storage_volume", "name pool type content_type project remote target", "description config", ""],
];
/// For any type, unless its row says otherwise.
const HARMLESS: &str = "tags labels annotations timeouts metadata.labels metadata.annotations";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Replaces,
    InPlace,
    MustGrow,
    InDoubt,
}

pub fn holds_data(kind: &str) -> bool {
    let words: Vec<_> = kind.split('_').skip(1).collect();
    let is_storage =
        words.last().is_some_and(|last| ["volume", "disk", "share", "filesystem"].contains(last));
    let is_empty = EMPTY_STARTS.split_whitespace().any(|start| kind.starts_with(start))
        || EMPTY_WORDS.split(' ').any(|word| words.contains(&word));
    is_storage || !is_empty
}

fn covers(prefix: &str, path: &str) -> bool {
    path.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// What changing the argument at this dotted path does to a resource that has `fields`.
pub fn effect(kind: &str, path: &str, fields: &Val) -> Effect {
    let lists = |list: &str| list.split_whitespace().any(|prefix| covers(prefix, path));
    let row = TABLE.iter().find(|row| row[0] == kind.trim_end_matches("_v1"));
    let follows_user_data = lists("user_data user_data_base64")
        && fields.field("user_data_replace_on_change").boolean() == Some(true);
    match row.map_or([false; 4], |row| row.map(lists)) {
        _ if path == TRIGGERS
            || follows_user_data
            || kind.starts_with("random_")
            || kind.starts_with("tls_") =>
        {
            Effect::Replaces
        }
        [_, true, ..] => Effect::Replaces,
        [_, _, _, true] => Effect::MustGrow,
        [_, _, true, _] => Effect::InPlace,
        _ if lists(HARMLESS) => Effect::InPlace,
        _ => Effect::InDoubt,
    }
}

#[derive(Default)]
pub struct Lifecycle {
    /// Dotted paths, or `all`.
    ignored: Vec<String>,
    pub prevents_destroy: bool,
}

impl Lifecycle {
    pub fn of(resource: &Declaration) -> Self {
        let mut lifecycle = Self::default();
        for body in
            resource.blocks.iter().flat_map(|(_, block)| block.body.blocks_of("lifecycle")).map(|it| &it.body)
        {
            if let Some(flag) = body.attribute("prevent_destroy") {
                lifecycle.prevents_destroy = evaluate(flag).ok().and_then(|it| it.boolean()) == Some(true);
            }
            let Some(list) = body.attribute("ignore_changes") else { continue };
            let mut paths = Vec::from_iter(steps_of(list));
            list.each_child(&mut |item| paths.extend(steps_of(item)));
            // A number picks one of several nested blocks, which are not told apart here.
            let name = |step: Result<String, String>| {
                step.map_or_else(|key| Some(key.strip_prefix('"')?.strip_suffix('"')?.to_owned()), Some)
            };
            lifecycle.ignored = paths
                .into_iter()
                .map(|steps| steps.into_iter().filter_map(name).collect::<Vec<_>>().join("."))
                .collect();
        }
        lifecycle
    }

    pub fn ignores(&self, path: &str) -> bool {
        path != TRIGGERS && self.ignored.iter().any(|prefix| prefix == "all" || covers(prefix, path))
    }
}

/// Each argument that is set, by its dotted path. One that several nested blocks have is a list.
pub fn flatten(fields: &Val) -> Val {
    fn add(path: &str, value: &Val, all: &mut Vec<(std::rc::Rc<str>, Val)>) {
        let blocks = value
            .items()
            .filter(|items| path != TRIGGERS && items.iter().all(|item| item.entries().is_some()));
        if let Some(entries) = value.entries() {
            entries.for_each(|(key, inner)| add(format!("{path}.{key}").trim_start_matches('.'), inner, all));
        } else if let Some(blocks) = blocks {
            blocks.iter().for_each(|block| add(path, block, all));
        } else if !value.is_null() {
            // A provider converts 10 and "10" to the same.
            all.push((path.into(), value.text().map_or(value.clone(), Val::from)));
        }
    }
    let mut all = Vec::new();
    add("", fields, &mut all);
    // Many nested blocks are sets, whose order says nothing.
    all.order_by(|a, b| (&a.0, a.1.id()).cmp(&(&b.0, b.1.id())));
    let groups = all.chunk_by(|a, b| a.0 == b.0);
    Val::object(
        groups
            .map(|it| {
                (
                    it[0].0.clone(),
                    if let [(_, only)] = it {
                        only.clone()
                    } else {
                        Val::list(it.iter().map(|it| it.1.clone()).collect())
                    },
                )
            })
            .collect(),
    )
}
