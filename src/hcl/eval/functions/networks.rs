//! The `cidr` functions.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::Call;
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::value::{Type, Value};

#[derive(Clone, Copy)]
struct Network {
    first: u128,
    /// 32 or 128.
    address_bits: u32,
    host_bits: u32,
}

/// A number of so many bits, all of them set.
fn ones(bits: u32) -> u128 {
    u128::MAX.checked_shr(128 - bits).unwrap_or(0)
}

impl Network {
    fn of(call: &Call) -> Computed<Self> {
        let (address, length) = call.text(0)?.split_once('/').ok_or_else(|| call.refusal())?;
        let (address, address_bits) = match address.parse() {
            Ok(IpAddr::V4(address)) => (address.to_bits().into(), 32_u32),
            Ok(IpAddr::V6(address)) if address.to_ipv4_mapped().is_none() => (address.to_bits(), 128),
            // Terraform also takes leading zeros, and treats IPv4 within IPv6 in its own way.
            _ if address.contains(':')
                || address.split('.').any(|part| part.len() > 1 && part.starts_with('0')) =>
            {
                return Err(Stop::Unknown);
            }
            _ => return Err(call.refusal()),
        };
        let length = length.parse().ok().filter(|_| !length.starts_with('+'));
        let host_bits =
            length.and_then(|length| address_bits.checked_sub(length)).ok_or_else(|| call.refusal())?;
        Ok(Self { first: address & !ones(host_bits), address_bits, host_bits })
    }

    fn last(self) -> u128 {
        self.first | ones(self.host_bits)
    }

    fn address(self, bits: u128) -> String {
        match self.address_bits {
            32 => Ipv4Addr::from_bits(bits as u32).to_string(),
            _ => Ipv6Addr::from_bits(bits).to_string(),
        }
    }

    fn written(self) -> Value {
        format!("{}/{}", self.address(self.first), self.address_bits - self.host_bits).into()
    }

    /// The first subnet whose prefix is longer by the argument `at`.
    fn narrowed(self, call: &Call, at: usize) -> Computed<Self> {
        let added = u32::try_from(call.integer(at)?).map_err(|_| Stop::Unknown)?;
        Ok(Self { host_bits: self.host_bits.checked_sub(added).ok_or_else(|| call.refusal())?, ..self })
    }
}

pub fn cidrhost(call: &Call) -> Computed {
    let (network, host) = (Network::of(call)?, call.number(1)?.integer().ok_or(Stop::Unknown)?);
    // A negative number counts from the end.
    let distance = if host < 0 { host + 1 } else { host }.unsigned_abs();
    call.check(distance <= ones(network.host_bits))?;
    Ok(network.address(if host < 0 { network.last() - distance } else { network.first + distance }).into())
}

pub fn cidrnetmask(call: &Call) -> Computed {
    let network = Network::of(call)?;
    call.check(network.address_bits == 32)?;
    Ok(network.address(!ones(network.host_bits)).into())
}

pub fn cidrsubnet(call: &Call) -> Computed {
    let network = Network::of(call)?;
    let subnet = network.narrowed(call, 1)?;
    let place = call.number(2)?.integer().and_then(|it| u128::try_from(it).ok()).ok_or(Stop::Unknown)?;
    call.check(place <= ones(network.host_bits - subnet.host_bits))?;
    Ok(Network { first: network.first | place.unbounded_shl(subnet.host_bits), ..subnet }.written())
}

pub fn cidrsubnets(call: &Call) -> Computed {
    let network = Network::of(call)?;
    let (mut free, mut subnets) = (Some(network.first), Vec::new());
    for at in 1..call.arguments.len() {
        call.check((1..=32).contains(&call.integer(at)?))?;
        let mut subnet = network.narrowed(call, at)?;
        let mask = ones(subnet.host_bits);
        let aligned = free.and_then(|free| free.checked_add(mask)).map(|first| first & !mask);
        subnet.first = aligned.filter(|&first| first <= network.last()).ok_or_else(|| call.refusal())?;
        free = subnet.last().checked_add(1);
        subnets.push(subnet.written());
    }
    Ok(Value::list(Type::String, subnets))
}
