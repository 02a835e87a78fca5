use crate::workspace::catalogue::rules::{Change, grows_or_is_refused};
use crate::workspace::catalogue::{Effect, Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

const TAGGED: ResourceType =
    ResourceType { source: "hashicorp/aws 6.46.0", in_place: "tags tags_all", kept: "id arn", ..UNLISTED };

pub const PROVIDER: Provider = Provider {
    name: "aws",
    source: "hashicorp/aws 6.46.0",
    locates: "region endpoints",
    // A secret belongs to its `access_key`, which may be another account's.
    harmless: "default_tags ignore_tags max_retries retry_mode token_bucket_rate_limiter_capacity secret_key token
        http_proxy https_proxy no_proxy custom_ca_bundle insecure use_dualstack_endpoint use_fips_endpoint
        s3_use_path_style sts_region skip_credentials_validation skip_region_validation
        assume_role.duration assume_role.session_name",
    finds_newest: &[("aws_ami", Some("most_recent")), ("aws_ami_ids", None)],
    types: &[
        ResourceType {
            names: "aws_instance",
            source: "hashicorp/aws 6.46.0; hashicorp/terraform-provider-aws: internal/service/ec2/ec2_instance.go",
            replaced_by: "ami associate_public_ip_address availability_zone ebs_optimized
                hibernation key_name private_ip region root_block_device.encrypted root_block_device.kms_key_id
                security_groups subnet_id",
            in_place: "credit_specification disable_api_stop disable_api_termination force_destroy
                get_password_data iam_instance_profile instance_initiated_shutdown_behavior maintenance_options
                metadata_options monitoring root_block_device.delete_on_termination root_block_device.iops
                root_block_device.tags root_block_device.throughput root_block_device.volume_type source_dest_check
                tags tags_all user_data_replace_on_change volume_tags vpc_security_group_ids",
            rules: &[
                ("instance_type", replaces_on_another_architecture),
                ("root_block_device.volume_size", grows_or_is_refused),
                ("user_data user_data_base64", replaces_if_asked),
            ],
            empty_by_default: "user_data user_data_base64",
            remembered: "associate_public_ip_address availability_zone ebs_optimized key_name private_ip
                root_block_device security_groups subnet_id user_data_base64",
            sets: "ebs_block_device ephemeral_block_device security_groups vpc_security_group_ids",
            // A new `instance_type` stops the machine, which loses its public address.
            kept: "id arn availability_zone private_ip private_dns subnet_id primary_network_interface_id",
            ..TAGGED
        },
        ResourceType {
            names: "aws_ebs_volume",
            replaced_by: "availability_zone encrypted kms_key_id multi_attach_enabled outpost_arn region
                snapshot_id",
            in_place: "final_snapshot iops tags tags_all throughput type",
            rules: &[("size", grows_or_is_refused)],
            empty_by_default: "multi_attach_enabled outpost_arn",
            remembered: "encrypted kms_key_id size snapshot_id",
            ..TAGGED
        },
        ResourceType {
            names: "aws_efs_file_system",
            replaced_by: "availability_zone_name creation_token encrypted kms_key_id performance_mode region",
            in_place: "lifecycle_policy provisioned_throughput_in_mibps tags tags_all throughput_mode",
            remembered: "availability_zone_name creation_token encrypted kms_key_id performance_mode",
            kept: "id arn dns_name",
            ..TAGGED
        },
        ResourceType {
            names: "aws_s3_bucket",
            replaced_by: "bucket bucket_prefix region",
            in_place: "force_destroy tags tags_all",
            kept: "id arn bucket",
            ..TAGGED
        },
        ResourceType {
            names: "aws_ami_from_instance",
            replaced_by: "name region snapshot_without_reboot source_instance_id",
            in_place: "deprecation_time description tags tags_all",
            empty_by_default: "snapshot_without_reboot",
            ..TAGGED
        },
        ResourceType {
            names: "aws_vpc",
            holds: Holds::Nothing,
            replaced_by: "cidr_block region",
            in_place: "enable_dns_hostnames enable_dns_support tags tags_all",
            kept: "id arn default_route_table_id default_security_group_id main_route_table_id",
            ..TAGGED
        },
        ResourceType {
            names: "aws_subnet",
            holds: Holds::Nothing,
            replaced_by: "availability_zone availability_zone_id cidr_block region vpc_id",
            in_place: "assign_ipv6_address_on_creation map_public_ip_on_launch private_dns_hostname_type_on_launch
                tags tags_all",
            remembered: "availability_zone availability_zone_id",
            kept: "id arn availability_zone availability_zone_id",
            ..TAGGED
        },
        ResourceType {
            names: "aws_security_group",
            holds: Holds::Nothing,
            replaced_by: "description name name_prefix region vpc_id",
            in_place: "egress ingress revoke_rules_on_delete tags tags_all",
            defaults: &[("description", "Managed by Terraform")],
            remembered: "name name_prefix vpc_id",
            kept: "id arn name",
            ..TAGGED
        },
        ResourceType {
            names: "aws_key_pair",
            holds: Holds::Nothing,
            replaced_by: "key_name key_name_prefix public_key region",
            kept: "id arn key_name key_pair_id",
            ..TAGGED
        },
        ResourceType {
            names: "aws_kms_key",
            // What it encrypted cannot be read without it.
            holds: Holds::Data,
            replaced_by: "customer_master_key_spec key_usage multi_region region",
            in_place: "deletion_window_in_days description enable_key_rotation policy tags tags_all",
            defaults: &[("customer_master_key_spec", "SYMMETRIC_DEFAULT"), ("key_usage", "ENCRYPT_DECRYPT")],
            kept: "id arn key_id",
            ..TAGGED
        },
        ResourceType {
            names: "aws_iam_* aws_ec2_instance_state aws_ec2_tag aws_eip aws_internet_gateway aws_nat_gateway
                aws_route aws_route_table aws_route53_record aws_security_group_rule aws_vpc_* aws_launch_template
                aws_network_interface aws_efs_mount_target aws_*_attachment aws_*_association aws_*_policy",
            holds: Holds::Nothing,
            ..TAGGED
        },
        ResourceType { names: "aws_*", ..TAGGED },
    ],
    ..UNLISTED_PROVIDER
};

fn replaces_if_asked(change: &Change) -> Effect {
    change.replaces_if(change.flag("user_data_replace_on_change"))
}

/// The provider asks EC2 whether the two types share an architecture. Their names tell the same.
fn replaces_on_another_architecture(change: &Change) -> Effect {
    let arms = change.texts().and_then(|(old, new)| is_arm(old).zip(is_arm(new)));
    change.replaces_if(arms.map(|(old, new)| old != new))
}

/// A `g` after the generation means Graviton, as in `t4g.small` and `m6gd.large`, but not `g4dn.xlarge`.
fn is_arm(instance_type: &str) -> Option<bool> {
    let family = instance_type.split_once('.')?.0.trim_end_matches("-flex");
    if family.starts_with("mac") || family.contains('-') {
        return None;
    }
    let (_, options) = family.rsplit_once(|it: char| it.is_ascii_digit())?;
    Some(family == "a1" || options.starts_with('g'))
}
