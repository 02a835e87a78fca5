use super::*;

fn argument(text: &str) -> Argument {
    match text {
        "unset" => Argument::Unset,
        "?" => Argument::Other,
        text => Argument::Text(text.to_owned()),
    }
}

/// `change` is a type, a path and two values, then any other arguments as `name=value`.
#[track_caller]
fn check(change: &str, expected: Effect) {
    let words: Vec<_> = change.split(' ').collect();
    let sibling = |name: &str| {
        let value = words[4..].iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
        argument(value.unwrap_or("unset"))
    };
    let found = resource(words[0]).effect(words[1], argument(words[2]), argument(words[3]), &sibling);
    assert_eq!(found, expected, "{change}");
}

#[test]
fn the_longest_listed_path_decides() {
    check("aws_instance root_block_device.encrypted false true", Effect::Replaces);
    check("aws_instance root_block_device.tags.team a b", Effect::InPlace);
    check("aws_instance root_block_device.unheard_of a b", Effect::Unknown);
    check("google_compute_instance attached_disk.mode a b", Effect::InPlace);
    check("google_compute_instance attached_disk.force_attach false true", Effect::Unknown);
    check("aws_instance amiable a b", Effect::Unknown);
}

#[test]
fn labels_are_harmless_only_where_a_row_says_so() {
    check("docker_container labels.value a b", Effect::Replaces);
    check("google_compute_disk labels.team a b", Effect::InPlace);
    check("aws_db_instance tags.team a b", Effect::InPlace);
    check("acme_disk labels.team a b", Effect::Unknown);
    check("acme_disk timeouts.create 1m 2m", Effect::InPlace);
}

#[test]
fn sizes_are_compared_across_units() {
    let claim = "kubernetes_persistent_volume_claim_v1 spec.resources.requests.storage";
    check(&format!("{claim} 512Mi 1Gi"), Effect::InPlace);
    check(&format!("{claim} 1024Mi 1Gi"), Effect::InPlace);
    check(&format!("{claim} 1Gi 1G"), Effect::Replaces);
    check(&format!("{claim} 1.5Gi 1Gi"), Effect::Replaces);
    check(&format!("{claim} 1Gi ?"), Effect::Unknown);
    check(&format!("{claim} 1Gi lots"), Effect::Unknown);
}

#[test]
fn shrinking_replaces_or_is_refused() {
    check("google_compute_disk size 20 10", Effect::Replaces);
    check("digitalocean_volume size 20 10", Effect::Refused);
    check("digitalocean_volume size 9 10", Effect::InPlace);
    check("linode_volume size 30 unset", Effect::Refused);
    check("aws_ebs_volume size 20 unset", Effect::InPlace);
    check("aws_ebs_volume size unset 20", Effect::Unknown);
}

#[test]
fn no_value_is_compared_with_the_default() {
    check("google_compute_disk type unset pd-standard", Effect::InPlace);
    check("google_compute_disk type unset pd-ssd", Effect::Replaces);
    check("terraform_data triggers_replace unset a", Effect::Replaces);
    check("aws_instance availability_zone unset us-east-1a", Effect::Unknown);
    check("aws_instance availability_zone us-east-1a unset", Effect::InPlace);
    check("aws_ebs_volume multi_attach_enabled unset false", Effect::Unknown);
}

#[test]
fn some_effects_depend_on_values() {
    check("aws_instance instance_type t3.micro t4g.micro", Effect::Replaces);
    check("aws_instance instance_type t3.micro g4dn.xlarge", Effect::InPlace);
    check("aws_instance instance_type a1.large m6gd.large", Effect::InPlace);
    check("aws_instance instance_type t3.micro mac2.metal", Effect::Unknown);
    check("aws_instance instance_type t3.micro ?", Effect::Unknown);
    check("aws_instance user_data a b", Effect::InPlace);
    check("aws_instance user_data a b user_data_replace_on_change=true", Effect::Replaces);
    check("aws_instance user_data a b user_data_replace_on_change=?", Effect::Unknown);
    check("google_compute_disk provisioned_iops 1 2 type=pd-extreme", Effect::Replaces);
    check("google_compute_disk provisioned_iops 1 2 type=hyperdisk-balanced", Effect::InPlace);
    check("google_compute_disk image debian-cloud/debian-11 debian-cloud/debian-12", Effect::Replaces);
    check("google_compute_disk image debian-12-bookworm-v1 debian-cloud/debian-12", Effect::Unknown);
    check("azurerm_managed_disk location EastUS eastus", Effect::InPlace);
    check("proxmox_virtual_environment_vm node_name a b migrate=true", Effect::InPlace);
}

#[test]
fn a_type_holds_data_unless_it_is_known_not_to() {
    for kind in
        ["acme_disk", "acme_network_volume", "aws_db_instance", "docker_container", "kubernetes_manifest"]
    {
        assert_eq!(resource(kind).holds, Holds::Data, "{kind}");
    }
    for kind in
        ["coder_agent", "aws_iam_role", "acme_firewall", "scaleway_instance_ip", "kubernetes_secret_v1"]
    {
        assert_eq!(resource(kind).holds, Holds::Nothing, "{kind}");
    }
    for kind in ["kubernetes_namespace_v1", "azurerm_resource_group", "nomad_namespace"] {
        assert_eq!(resource(kind).holds, Holds::Others, "{kind}");
    }
}

#[test]
fn a_provider_s_arguments_locate_or_are_harmless() {
    assert_eq!(provider_argument("docker", "host"), Setting::Locates);
    assert_eq!(provider_argument("google-beta", "project"), Setting::Locates);
    assert_eq!(provider_argument("aws", "default_tags.tags.team"), Setting::Harmless);
    assert_eq!(provider_argument("aws", "assume_role.role_arn"), Setting::Unknown);
    assert_eq!(provider_argument("coder", "url"), Setting::Harmless);
    assert_eq!(provider_argument("acme", "host"), Setting::Unknown);
}

#[test]
fn only_a_search_for_the_newest_image_finds_it() {
    assert!(finds_newest("aws_ami", &|_| argument("true")));
    assert!(!finds_newest("aws_ami", &|_| argument("false")));
    assert!(!finds_newest("aws_vpc", &|_| argument("true")));
}

#[test]
fn every_row_has_a_source_and_can_be_reached() {
    for provider in providers::ALL {
        assert!(!provider.source.is_empty(), "{}", provider.name);
        for row in provider.types {
            assert!(!row.source.is_empty(), "{}", row.names);
            for name in row.names.split_whitespace() {
                assert_eq!(resource(&name.replace('*', "zz")).names, row.names, "{name} has an earlier row");
            }
        }
    }
}

#[test]
fn every_lasting_type_of_the_registry_s_templates_has_a_row() {
    let kinds =
        "artifactory_scoped_token aws_ami_from_instance aws_dlm_lifecycle_policy aws_ec2_instance_state
        aws_instance azurerm_linux_virtual_machine azurerm_managed_disk azurerm_network_interface
        azurerm_resource_group azurerm_storage_account azurerm_subnet azurerm_virtual_network
        azurerm_virtual_machine_data_disk_attachment azurerm_windows_virtual_machine coder_agent
        digitalocean_project_resources digitalocean_volume docker_container docker_image docker_volume
        google_compute_disk google_compute_instance hcloud_volume incus_image incus_instance
        incus_storage_volume kubernetes_namespace kubernetes_persistent_volume_claim_v1
        kubernetes_service_account linode_volume nomad_csi_volume nomad_namespace oci_core_volume
        proxmox_virtual_environment_file proxmox_virtual_environment_vm random_id random_integer
        random_password scaleway_block_volume terraform_data tls_private_key vsphere_virtual_machine";
    for kind in kinds.split_whitespace() {
        let row = resource(kind);
        assert!(row.holds == Holds::Nothing || !row.replaced_by.is_empty(), "{kind}");
    }
}

#[test]
fn no_argument_has_two_effects() {
    for row in providers::ALL.iter().flat_map(|provider| provider.types) {
        let lists = [row.replaced_by, row.in_place].into_iter().chain(row.rules.iter().map(|rule| rule.0));
        let mut seen = std::collections::BTreeSet::new();
        for path in lists.flat_map(str::split_whitespace) {
            assert!(seen.insert(path), "{} lists {path} twice", row.names);
        }
    }
}
