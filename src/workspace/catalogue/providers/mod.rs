//! The rows. A source is a file of a provider's repository on GitHub, or a release that
//! `tests/catalogue/` compares the row with.

mod aws;
mod azure;
mod digitalocean;
mod docker;
mod google;
mod hetzner;
mod incus;
mod kubernetes;
mod linode;
mod nomad;
mod oracle;
mod proxmox;
mod scaleway;
mod utilities;
mod vsphere;

use super::{Holds, Provider, ResourceType, UNLISTED};

pub(super) const ALL: &[Provider] = &[
    aws::PROVIDER,
    azure::PROVIDER,
    digitalocean::PROVIDER,
    docker::PROVIDER,
    google::PROVIDER,
    hetzner::PROVIDER,
    incus::PROVIDER,
    kubernetes::PROVIDER,
    linode::PROVIDER,
    nomad::PROVIDER,
    oracle::PROVIDER,
    proxmox::PROVIDER,
    scaleway::PROVIDER,
    utilities::CODER,
    utilities::ENVBUILDER,
    utilities::LOCAL,
    utilities::NULL,
    utilities::RANDOM,
    utilities::TERRAFORM,
    utilities::TIME,
    utilities::TLS,
    vsphere::PROVIDER,
];

/// For types of any provider that no other row is for.
pub(super) const EMPTY_BY_NAME: ResourceType = ResourceType {
    names: "*_iam_* *_role *_role_assignment *_role_binding *_policy *_token *_ssh_key *_sshkey *_keypair
        *_firewall *_firewall_rule *_security_group *_security_group_rule *_security_rule *_security_list
        *_attachment *_association *_network *_subnet *_subnetwork *_vpc *_ip *_dns_record *_record_set",
    source: "The types' names, which are those of access rules, networks and links between resources",
    holds: Holds::Nothing,
    ..UNLISTED
};
