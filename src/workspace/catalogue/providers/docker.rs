use crate::workspace::catalogue::{Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const PROVIDER: Provider = Provider {
    name: "docker",
    source: "kreuzwerker/terraform-provider-docker: internal/provider/provider.go",
    locates: "host context",
    harmless: "registry_auth ca_material cert_material key_material cert_path disable_docker_daemon_check",
    finds_newest: &[("docker_registry_image", None)],
    types: &[
        ResourceType {
            names: "docker_volume",
            source: "kreuzwerker/docker 4.2.0; kreuzwerker/terraform-provider-docker: internal/provider/resource_docker_volume.go",
            replaced_by: "name labels driver driver_opts",
            empty_by_default: "labels driver_opts",
            defaults: &[("driver", "local")],
            remembered: "name driver",
            sets: "labels",
            kept: "id name mountpoint",
            ..UNLISTED
        },
        ResourceType {
            names: "docker_container",
            source: "kreuzwerker/docker 4.2.0; kreuzwerker/terraform-provider-docker: internal/provider/resource_docker_container.go",
            replaced_by: "name image hostname domainname command entrypoint env labels user working_dir dns dns_opts
                dns_search host ports publish_all_ports network_mode volumes upload capabilities privileged
                devices security_opts runtime read_only shm_size sysctls ulimit group_add pid_mode ipc_mode
                userns_mode log_driver log_opts storage_opts stop_signal stop_timeout tty stdin_open gpus cpus",
            in_place: "attach container_read_refresh_timeout_milliseconds cpu_set cpu_shares destroy_grace_seconds
                logs max_retry_count memory memory_swap must_run remove_volumes restart start wait wait_timeout",
            defaults: &[("privileged", "false"), ("read_only", "false"), ("stdin_open", "false"), ("tty", "false")],
            empty_by_default: "domainname env dns dns_opts dns_search host ports volumes upload
                capabilities devices sysctls ulimit group_add gpus",
            remembered: "hostname command entrypoint runtime shm_size ipc_mode log_driver stop_signal stop_timeout
                env security_opts user working_dir",
            sets: "capabilities devices dns dns_opts dns_search env group_add host labels mounts ulimit upload volumes",
            ..UNLISTED
        },
        ResourceType {
            names: "docker_image",
            source: "kreuzwerker/docker 4.2.0; kreuzwerker/terraform-provider-docker: internal/provider/resource_docker_image.go",
            holds: Holds::Nothing,
            replaced_by: "name platform pull_triggers triggers build.build_args build.context build.dockerfile
                build.target",
            in_place: "force_remove keep_locally",
            defaults: &[("build.dockerfile", "Dockerfile")],
            empty_by_default: "platform pull_triggers triggers build.build_args build.target",
            sets: "pull_triggers",
            kept: "id image_id repo_digest",
            ..UNLISTED
        },
        ResourceType {
            names: "docker_network",
            source: "kreuzwerker/docker 4.2.0; kreuzwerker/terraform-provider-docker: internal/provider/resource_docker_network.go",
            holds: Holds::Nothing,
            replaced_by: "name labels driver options internal attachable ipv6 ipam_config",
            empty_by_default: "labels attachable ipv6",
            sets: "labels",
            ..UNLISTED
        },
        ResourceType {
            names: "docker_registry_image docker_tag docker_config docker_secret",
            source: "kreuzwerker/docker 4.2.0",
            holds: Holds::Nothing,
            ..UNLISTED
        },
    ],
    ..UNLISTED_PROVIDER
};
