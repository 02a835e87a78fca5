//! Providers that make nothing in a cloud.

use crate::workspace::catalogue::{Effect, Holds, Provider, ResourceType, UNLISTED, UNLISTED_PROVIDER};

pub const TERRAFORM: Provider = Provider {
    name: "terraform",
    source: "Terraform 1.11",
    is_placeless: true,
    types: &[ResourceType {
        names: "terraform_data",
        source: "Terraform 1.11",
        // Its provisioners make and destroy what no provider does.
        holds: Holds::Data,
        replaced_by: "triggers_replace",
        in_place: "input",
        empty_by_default: "triggers_replace",
        echoes: &[("output", "input")],
        takes_any_type: true,
        ..UNLISTED
    }],
    ..UNLISTED_PROVIDER
};

pub const CODER: Provider = Provider {
    name: "coder",
    source: "coder/terraform-provider-coder: provider/provider.go",
    is_placeless: true,
    types: &[
        ResourceType {
            names: "coder_agent",
            source: "coder/terraform-provider-coder: provider/agent.go",
            holds: Holds::Nothing,
            otherwise: Effect::Replaces,
            defaults: &[
                ("api_key_scope", "all"),
                ("auth", "token"),
                ("connection_timeout", "120"),
                ("startup_script_behavior", "non-blocking"),
            ],
            empty_by_default: "dir env metadata motd_file order resources_monitoring shutdown_script
                startup_script troubleshooting_url",
            remembered: "display_apps",
            // Its token is drawn anew at every refresh.
            kept: "id init_script",
            ..UNLISTED
        },
        ResourceType {
            names: "coder_*",
            source: "coder/terraform-provider-coder: provider/",
            holds: Holds::Nothing,
            ..UNLISTED
        },
    ],
    ..UNLISTED_PROVIDER
};

pub const NULL: Provider = Provider {
    name: "null",
    source: "hashicorp/null 3.3.0",
    is_placeless: true,
    types: &[ResourceType {
        names: "null_resource",
        source: "hashicorp/null 3.3.0",
        holds: Holds::Nothing,
        replaced_by: "triggers",
        empty_by_default: "triggers",
        ..UNLISTED
    }],
    ..UNLISTED_PROVIDER
};

const GENERATED: ResourceType = ResourceType {
    source: "hashicorp/random 3.9.0",
    holds: Holds::Nothing,
    otherwise: Effect::Replaces,
    empty_by_default: "keepers prefix seed length override_special result_count",
    kept: "*",
    ..UNLISTED
};

pub const RANDOM: Provider = Provider {
    name: "random",
    source: "hashicorp/random 3.9.0",
    is_placeless: true,
    types: &[
        ResourceType {
            names: "random_string random_password",
            defaults: &[
                ("lower", "true"),
                ("upper", "true"),
                ("special", "true"),
                ("min_lower", "0"),
                ("min_numeric", "0"),
                ("min_special", "0"),
                ("min_upper", "0"),
            ],
            ..GENERATED
        },
        ResourceType { names: "random_pet", defaults: &[("length", "2"), ("separator", "-")], ..GENERATED },
        ResourceType { names: "random_*", ..GENERATED },
    ],
    ..UNLISTED_PROVIDER
};

const MOMENT: ResourceType =
    ResourceType { holds: Holds::Nothing, replaced_by: "triggers", empty_by_default: "triggers", ..UNLISTED };

pub const TIME: Provider = Provider {
    name: "time",
    source: "hashicorp/time 0.14.0",
    is_placeless: true,
    types: &[
        ResourceType {
            names: "time_static",
            source: "hashicorp/terraform-provider-time: internal/provider/resource_time_static.go",
            replaced_by: "triggers rfc3339",
            remembered: "rfc3339",
            kept: "*",
            ..MOMENT
        },
        ResourceType {
            names: "time_offset",
            source: "hashicorp/terraform-provider-time: internal/provider/resource_time_offset.go",
            in_place: "base_rfc3339 offset_years offset_months offset_days offset_hours offset_minutes
                offset_seconds",
            kept: "",
            ..MOMENT
        },
        ResourceType {
            names: "time_rotating",
            source: "hashicorp/terraform-provider-time: internal/provider/resource_time_rotating.go",
            kept: "",
            expires: true,
            ..MOMENT
        },
        ResourceType {
            names: "time_sleep",
            source: "hashicorp/terraform-provider-time: internal/provider/resource_time_sleep.go",
            in_place: "create_duration destroy_duration",
            ..MOMENT
        },
    ],
    ..UNLISTED_PROVIDER
};

pub const TLS: Provider = Provider {
    name: "tls",
    source: "hashicorp/tls 4.3.0",
    is_placeless: true,
    types: &[
        ResourceType {
            names: "tls_private_key",
            source: "hashicorp/tls 4.3.0",
            holds: Holds::Nothing,
            replaced_by: "algorithm rsa_bits ecdsa_curve",
            defaults: &[("rsa_bits", "2048"), ("ecdsa_curve", "P224")],
            kept: "*",
            ..UNLISTED
        },
        ResourceType { names: "tls_*", source: "hashicorp/tls 4.3.0", holds: Holds::Nothing, ..UNLISTED },
    ],
    ..UNLISTED_PROVIDER
};

pub const LOCAL: Provider = Provider {
    name: "local",
    source: "Its files are on the provisioner, and last only for one build",
    is_placeless: true,
    types: &[ResourceType {
        names: "local_*",
        source: "Its files are on the provisioner, and last only for one build",
        holds: Holds::Nothing,
        ..UNLISTED
    }],
    ..UNLISTED_PROVIDER
};

pub const ENVBUILDER: Provider = Provider {
    name: "envbuilder",
    source: "coder/terraform-provider-envbuilder: internal/provider/cached_image_resource.go",
    types: &[ResourceType {
        names: "envbuilder_cached_image",
        source: "coder/terraform-provider-envbuilder: internal/provider/cached_image_resource.go",
        holds: Holds::Nothing,
        replaced_by:
            "builder_image cache_repo git_url devcontainer_dir devcontainer_json_path dockerfile_path
            extra_env remote_repo_build_mode",
        kept: "",
        ..UNLISTED
    }],
    ..UNLISTED_PROVIDER
};
