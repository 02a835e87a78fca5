// Changes of one argument. A path's dots are nested blocks, and a value is HCL.
export type Arguments = Record<string, string | undefined>;

/** The two values, and what else the argument needs. */
type Change = [old: string, next: string, beside?: Arguments];

export interface Subject {
  base: Arguments;
  /** What an apply would have filled in, where a plan would take a null for a change. */
  computed?: Record<string, unknown>;
  changes: Record<string, Change>;
}

const texts = (old: string, next: string, beside?: Arguments): Change => [`"${old}"`, `"${next}"`, beside];
const lists = (old: string, next: string, beside?: Arguments): Change => [
  `["${old}"]`,
  `["${next}"]`,
  beside,
];
const [TEXT, LIST] = [texts("aaa", "bbb"), lists("aaa", "bbb")];
const FLAG: Change = ["false", "true"];
const MAP: Change = ['{ team = "a" }', '{ team = "b" }'];
const each = <const T>(value: T, paths: string) =>
  Object.fromEntries(paths.split(/\s+/).map((path) => [path, value]));

const ZONE = texts("us-east-1a", "us-east-1b");
const arn = (name: string) => `arn:aws:kms:us-east-1:123456789012:key/${name}`;
const AWS = { tags: MAP, region: texts("us-east-1", "us-west-2") };
const KEY = texts(arn("a"), arn("b"), { encrypted: "true" });

const aws: Record<string, Subject> = {
  aws_instance: {
    base: { ami: '"ami-1"', instance_type: '"t3.micro"' },
    computed: {
      ...each([], "security_groups ipv6_addresses ebs_block_device ephemeral_block_device"),
      ...each([], "network_interface primary_network_interface secondary_network_interface"),
    },
    changes: {
      ...AWS,
      ...each(TEXT, "ami key_name subnet_id iam_instance_profile user_data root_block_device.kms_key_id"),
      ...each(FLAG, "associate_public_ip_address ebs_optimized hibernation disable_api_stop monitoring"),
      ...each(FLAG, "disable_api_termination force_destroy get_password_data source_dest_check"),
      ...each(FLAG, "user_data_replace_on_change root_block_device.encrypted"),
      ...each(LIST, "security_groups vpc_security_group_ids"),
      ...each(MAP, "volume_tags root_block_device.tags"),
      availability_zone: ZONE,
      private_ip: texts("10.0.0.4", "10.0.0.5"),
      user_data_base64: texts("YQ==", "Yg==", { user_data_replace_on_change: "true" }),
      instance_initiated_shutdown_behavior: texts("stop", "terminate"),
      "credit_specification.cpu_credits": texts("standard", "unlimited"),
      "maintenance_options.auto_recovery": texts("default", "disabled"),
      "metadata_options.http_tokens": texts("optional", "required"),
      "root_block_device.delete_on_termination": FLAG,
      "root_block_device.iops": ["3000", "4000"],
      "root_block_device.throughput": ["125", "250"],
      "root_block_device.volume_size": ["20", "30"],
      "root_block_device.volume_type": texts("gp2", "gp3"),
    },
  },
  aws_ebs_volume: {
    base: { availability_zone: '"us-east-1a"', size: "20" },
    changes: {
      ...AWS,
      ...each(FLAG, "encrypted final_snapshot"),
      availability_zone: ZONE,
      kms_key_id: KEY,
      multi_attach_enabled: ["false", "true", { type: '"io2"', iops: "3000" }],
      outpost_arn: texts(arn("a"), arn("b")),
      snapshot_id: TEXT,
      iops: ["3000", "4000", { type: '"gp3"' }],
      throughput: ["125", "250", { type: '"gp3"' }],
      type: texts("gp2", "gp3"),
      size: ["20", "30"],
    },
  },
  aws_efs_file_system: {
    base: {},
    changes: {
      ...AWS,
      availability_zone_name: ZONE,
      creation_token: TEXT,
      encrypted: FLAG,
      kms_key_id: KEY,
      performance_mode: texts("generalPurpose", "maxIO"),
      "lifecycle_policy.transition_to_ia": texts("AFTER_7_DAYS", "AFTER_30_DAYS"),
      provisioned_throughput_in_mibps: ["1", "2"],
      throughput_mode: texts("bursting", "elastic"),
    },
  },
  aws_s3_bucket: {
    base: {},
    changes: { ...AWS, ...each(TEXT, "bucket bucket_prefix"), force_destroy: FLAG },
  },
  aws_ami_from_instance: {
    base: { name: '"image"', source_instance_id: '"i-1"' },
    changes: {
      ...AWS,
      ...each(TEXT, "name source_instance_id description"),
      snapshot_without_reboot: FLAG,
      deprecation_time: texts("2099-01-01T00:00:00Z", "2099-02-01T00:00:00Z"),
    },
  },
  aws_vpc: {
    base: { cidr_block: '"10.0.0.0/16"' },
    changes: {
      ...AWS,
      ...each(FLAG, "enable_dns_hostnames enable_dns_support"),
      cidr_block: texts("10.0.0.0/16", "10.1.0.0/16"),
    },
  },
  aws_subnet: {
    base: { vpc_id: '"vpc-1"', cidr_block: '"10.0.0.0/24"' },
    changes: {
      ...AWS,
      ...each(TEXT, "availability_zone_id vpc_id"),
      ...each(FLAG, "assign_ipv6_address_on_creation map_public_ip_on_launch"),
      availability_zone: ZONE,
      cidr_block: texts("10.0.0.0/24", "10.0.1.0/24"),
      private_dns_hostname_type_on_launch: texts("ip-name", "resource-name"),
    },
  },
  aws_security_group: {
    base: {},
    changes: {
      ...AWS,
      ...each(TEXT, "description name name_prefix vpc_id"),
      revoke_rules_on_delete: FLAG,
      "ingress.cidr_blocks": lists("10.0.0.0/8", "10.0.0.0/16", {
        "ingress.protocol": '"tcp"',
        "ingress.from_port": "22",
        "ingress.to_port": "22",
      }),
    },
  },
  aws_key_pair: {
    base: { public_key: '"ssh-ed25519 AAAA"' },
    changes: { ...AWS, ...each(TEXT, "key_name key_name_prefix public_key") },
  },
  aws_kms_key: {
    base: {},
    changes: {
      ...AWS,
      ...each(FLAG, "multi_region enable_key_rotation"),
      customer_master_key_spec: texts("SYMMETRIC_DEFAULT", "RSA_2048"),
      key_usage: texts("ENCRYPT_DECRYPT", "SIGN_VERIFY"),
      deletion_window_in_days: ["7", "8"],
      description: TEXT,
      policy: ['jsonencode({ Id = "a" })', 'jsonencode({ Id = "b" })'],
    },
  },
};

const LABEL = { "labels.value": texts("a", "b", { "labels.label": '"team"' }) };

const docker: Record<string, Subject> = {
  docker_volume: { base: {}, changes: { ...LABEL, ...each(TEXT, "name driver"), driver_opts: MAP } },
  docker_container: {
    base: { name: '"box"', image: '"ubuntu"' },
    computed: { ...each([], "security_opts env command entrypoint"), privileged: false },
    changes: {
      ...LABEL,
      ...each(TEXT, "name image hostname domainname user working_dir network_mode runtime pid_mode ipc_mode"),
      ...each(TEXT, "userns_mode log_driver stop_signal gpus"),
      ...each(LIST, "command entrypoint dns dns_opts dns_search security_opts group_add capabilities.add"),
      ...each(FLAG, "publish_all_ports privileged read_only tty stdin_open attach logs must_run"),
      ...each(FLAG, "remove_volumes start wait"),
      ...each(MAP, "sysctls log_opts storage_opts"),
      ...each(["64", "128"], "shm_size stop_timeout cpu_shares destroy_grace_seconds max_retry_count memory"),
      ...each(["64", "128"], "memory_swap wait_timeout container_read_refresh_timeout_milliseconds"),
      env: lists("A=1", "A=2"),
      cpus: texts("1", "2"),
      cpu_set: texts("0", "0-1"),
      restart: texts("no", "always"),
      "host.ip": texts("10.0.0.1", "10.0.0.2", { "host.host": '"a"' }),
      "ports.internal": ["80", "81"],
      "volumes.container_path": texts("/a", "/b"),
      "upload.file": texts("/a", "/b"),
      "devices.host_path": texts("/a", "/b"),
      "ulimit.soft": ["1", "2", { "ulimit.name": '"nofile"', "ulimit.hard": "9" }],
    },
  },
  docker_image: {
    base: { name: '"ubuntu"' },
    changes: {
      ...each(TEXT, "name build.context"),
      ...each(FLAG, "force_remove keep_locally"),
      ...each(texts("a", "b", { "build.context": '"."' }), "build.dockerfile build.target"),
      "build.build_args": [MAP[0], MAP[1], { "build.context": '"."' }],
      platform: texts("linux/amd64", "linux/arm64"),
      pull_triggers: LIST,
      triggers: MAP,
    },
  },
  docker_network: {
    base: { name: '"net"' },
    computed: { options: {} },
    changes: {
      ...LABEL,
      ...each(TEXT, "name driver"),
      ...each(FLAG, "internal attachable ipv6"),
      options: MAP,
      "ipam_config.subnet": texts("10.0.0.0/24", "10.0.1.0/24"),
    },
  },
};

const NAMED = { "metadata.name": '"home"' };
const METADATA = { "metadata.name": TEXT, ...each(MAP, "metadata.labels metadata.annotations") };
const storage = (size: string) => `{ storage = "${size}" }`;
const claim = (old: string, next: string): Subject => ({
  // The cluster fills in a mode, and a made-up state would not.
  base: {
    ...NAMED,
    "spec.volume_mode": '"Filesystem"',
    "spec.access_modes": '["ReadWriteOnce"]',
    "spec.resources.requests": storage("1Gi"),
  },
  changes: {
    ...METADATA,
    ...each(TEXT, "metadata.namespace spec.volume_name spec.storage_class_name"),
    "spec.access_modes": lists("ReadWriteOnce", "ReadWriteMany"),
    "spec.resources.limits": [storage("5Gi"), storage("6Gi")],
    "spec.resources.requests": [storage(old), storage(next)],
    "spec.selector.match_labels": MAP,
    "spec.volume_mode": texts("Filesystem", "Block"),
    wait_until_bound: FLAG,
  },
});

const kubernetes: Record<string, Subject> = {
  kubernetes_persistent_volume_claim: claim("512Mi", "1Gi"),
  kubernetes_persistent_volume_claim_v1: claim("1Gi", "1G"),
  kubernetes_namespace_v1: { base: NAMED, changes: { ...METADATA, wait_for_default_service_account: FLAG } },
  kubernetes_service_account_v1: { base: NAMED, changes: { ...METADATA, "metadata.namespace": TEXT } },
};

export const SUBJECTS = { aws, docker, kubernetes };
