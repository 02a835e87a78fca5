//! A row is also for its type's `_v1`.

use crate::workspace::catalogue::rules::grows_or_is_replaced;
use crate::workspace::catalogue::{Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

const OBJECT: ResourceType = ResourceType {
    source: "hashicorp/kubernetes 3.1.0",
    replaced_by: "metadata.name metadata.namespace metadata.generate_name",
    in_place: "metadata.labels metadata.annotations",
    defaults: &[("metadata.namespace", "default")],
    ..UNLISTED
};

pub const PROVIDER: Provider = Provider {
    name: "kubernetes",
    source: "hashicorp/terraform-provider-kubernetes: kubernetes/provider.go",
    locates: "host config_path config_paths config_context config_context_cluster",
    harmless: "token username password client_certificate client_key cluster_ca_certificate insecure exec
        config_context_auth_info ignore_annotations ignore_labels experiments",
    types: &[
        ResourceType {
            names: "kubernetes_persistent_volume_claim",
            source: "hashicorp/terraform-provider-kubernetes: kubernetes/resource_kubernetes_persistent_volume_claim_v1.go",
            replaced_by: "metadata.name metadata.namespace metadata.generate_name spec.access_modes
                spec.resources.limits spec.selector spec.volume_name spec.storage_class_name spec.volume_mode",
            in_place: "metadata.labels metadata.annotations wait_until_bound",
            rules: &[("spec.resources.requests.storage", grows_or_is_replaced)],
            defaults: &[("metadata.namespace", "default"), ("spec.volume_mode", "Filesystem")],
            empty_by_default: "spec.resources.limits spec.selector",
            remembered: "spec.volume_name spec.storage_class_name spec.volume_mode",
            sets: "spec.access_modes",
            ..OBJECT
        },
        ResourceType {
            names: "kubernetes_namespace",
            holds: Holds::Others,
            in_place: "metadata.labels metadata.annotations wait_for_default_service_account",
            ..OBJECT
        },
        ResourceType {
            names: "kubernetes_config_map kubernetes_secret kubernetes_service kubernetes_service_account
                kubernetes_deployment kubernetes_pod kubernetes_job kubernetes_ingress kubernetes_network_policy
                kubernetes_role kubernetes_role_binding kubernetes_cluster_role kubernetes_cluster_role_binding
                kubernetes_resource_quota kubernetes_limit_range kubernetes_storage_class",
            holds: Holds::Nothing,
            ..OBJECT
        },
        ResourceType { names: "kubernetes_persistent_volume kubernetes_stateful_set", ..OBJECT },
    ],
    ..UNLISTED_PROVIDER
};
