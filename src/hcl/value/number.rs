//! Terraform's numbers: binary fractions of up to 512 bits, which it shows as the shortest decimal.

use std::cmp::Ordering;
use std::rc::Rc;

use num_bigint::Sign;

use super::binary::{Binary, Decimal};

/// Keeps a short literal from expanding to a huge run of zeros.
const MAX_EXPONENT: u16 = 1000;
/// Of a number that is calculated with or rounded.
const MAX_DIGITS: usize = 1200;

/// The precision of a number that was written out, of a count, and of the result of `pow` or `log`.
const WRITTEN_BITS: u16 = 512;
const COUNT_BITS: u16 = 64;
const FLOAT_BITS: u16 = 53;

#[derive(Clone, Debug)]
pub struct Number {
    /// The plain decimal that Terraform converts it to. Zero may be negative.
    text: Rc<str>,
    bits: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// `%f`, `%e` and `%g`.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Plain,
    Exponent,
    General,
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let exponent = exponent.parse::<i16>().ok().filter(|it| it.unsigned_abs() <= MAX_EXPONENT)?;
        let digits = mantissa.replacen('.', "", 1);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        Some(Self::of(
            text.starts_with('-'),
            &Decimal::parse(mantissa).shifted(exponent.into()),
            WRITTEN_BITS,
        ))
    }

    fn of(is_negative: bool, magnitude: &Decimal, bits: u16) -> Self {
        let sign = if is_negative { "-" } else { "" };
        Self { text: [sign, &magnitude.plain(0)].concat().into(), bits }
    }

    /// None for what is not finite.
    pub fn from_float(float: f64) -> Option<Self> {
        float.is_finite().then(|| Self { text: float.to_string().into(), bits: FLOAT_BITS })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn integer(&self) -> Option<i128> {
        self.text.parse().ok()
    }

    pub fn float(&self) -> f64 {
        self.text.parse().unwrap_or(f64::NAN)
    }

    fn has_minus(&self) -> bool {
        self.text.starts_with('-')
    }

    fn magnitude(&self) -> &str {
        self.text.trim_start_matches('-')
    }

    pub fn is_negative(&self) -> bool {
        self.has_minus() && self.magnitude() != "0"
    }

    pub fn abs(&self) -> Self {
        Self { text: self.magnitude().into(), bits: self.bits }
    }

    pub fn negated(&self) -> Self {
        if self.has_minus() {
            self.abs()
        } else {
            Self { text: format!("-{}", self.text).into(), bits: self.bits }
        }
    }

    /// The next whole number towards `direction`: down for [`Ordering::Less`].
    pub fn whole(&self, direction: Ordering) -> Option<Self> {
        let Some((whole, _)) = self.text.split_once('.') else {
            return Some(if self.is_negative() { self.clone() } else { self.abs() });
        };
        let step = if self.is_negative() == direction.is_lt() { direction as i128 } else { 0 };
        Some(Self { bits: self.bits, ..whole.parse::<i128>().ok()?.checked_add(step)?.into() })
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        fn size(digits: &str) -> (usize, &str) {
            (digits.find('.').unwrap_or(digits.len()), digits)
        }
        let by_size = size(self.magnitude()).cmp(&size(other.magnitude()));
        let by_sign = other.is_negative().cmp(&self.is_negative());
        by_sign.then(if self.is_negative() { by_size.reverse() } else { by_size })
    }

    /// Whether arithmetic on it is quick.
    pub fn is_small_integer(&self) -> bool {
        self.text.len() < 16 && !self.text.contains('.')
    }

    /// None if the result is infinite, or a number has very many digits.
    pub fn calculate(&self, operation: Arithmetic, other: &Self) -> Option<Self> {
        if other.magnitude() == "0" && matches!(operation, Arithmetic::Divide | Arithmetic::Remainder) {
            return (operation == Arithmetic::Remainder).then(|| self.clone());
        }
        self.calculate_integers(operation, other).or_else(|| self.calculate_fractions(operation, other))
    }

    /// The common case, in which nothing is rounded and no zero is negative.
    fn calculate_integers(&self, operation: Arithmetic, other: &Self) -> Option<Self> {
        let integer = |number: &Self| number.integer().filter(|_| number.is_small_integer());
        let (a, b) = integer(self).zip(integer(other))?;
        let result = match operation {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide => (a % b == 0).then_some(a / b)?,
            Arithmetic::Remainder => a % b,
        };
        let is_plain =
            result.abs() < 1 << FLOAT_BITS && (result != 0 || !self.has_minus() && !other.has_minus());
        is_plain.then(|| Self { bits: self.bits_for(operation, other), ..result.into() })
    }

    fn bits_for(&self, operation: Arithmetic, other: &Self) -> u16 {
        if operation == Arithmetic::Remainder { self.bits } else { self.bits.max(other.bits) }
    }

    fn binary(&self) -> Option<Binary> {
        (self.text.len() <= MAX_DIGITS).then(|| Binary::parse(&self.text, self.bits))
    }

    fn calculate_fractions(&self, operation: Arithmetic, other: &Self) -> Option<Self> {
        let (a, b) = (self.binary()?, other.binary()?);
        let (mut bits, signs_differ) =
            (self.bits_for(operation, other), self.has_minus() != other.has_minus());
        let (result, zero_is_negative) = match operation {
            Arithmetic::Add => (a.plus(&b), self.has_minus() && !signs_differ),
            Arithmetic::Subtract => (a.minus(&b), self.has_minus() && signs_differ),
            Arithmetic::Multiply => {
                // go-cty widens a product as far as it needs.
                let product = a.times(&b).rounded(WRITTEN_BITS);
                bits = bits.max(product.least_bits());
                (product, signs_differ)
            }
            Arithmetic::Divide => (a.over(&b, bits), signs_differ),
            Arithmetic::Remainder => {
                let times = a.over(&b, self.bits.max(other.bits)).truncated().rounded(bits);
                (a.minus(&b.times(&times).rounded(bits)), self.as_str() == "-0" && signs_differ)
            }
        };
        Some(match result.sign() {
            Sign::NoSign => Self::of(zero_is_negative, &Decimal::parse("0"), bits),
            sign => Self::of(sign == Sign::Minus, &result.shortest(bits), bits),
        })
    }

    /// As Go formats it. Without a precision, with the fewest digits that tell it from its neighbours.
    pub fn written(&self, notation: Notation, precision: Option<usize>) -> String {
        let is_rounded = precision.is_some() && !self.is_small_integer();
        let decimal = match self.binary().filter(|_| is_rounded) {
            Some(binary) => binary.exact(),
            None => Decimal::parse(self.magnitude()),
        };
        let places = precision.unwrap_or(0);
        let count = precision.map(|_| match notation {
            Notation::Plain => decimal.point + places as i64,
            Notation::Exponent => 1 + places as i64,
            Notation::General => places.max(1) as i64,
        });
        let decimal = decimal.rounded(count.unwrap_or(i64::MAX));
        let exponent = if decimal.digits.is_empty() { 0 } else { decimal.point - 1 };
        let with_exponent =
            |decimal: Decimal, places| format!("{}e{exponent:+03}", decimal.shifted(-exponent).plain(places));
        let magnitude = match notation {
            Notation::Plain => decimal.plain(places),
            Notation::Exponent => with_exponent(decimal, places),
            Notation::General if exponent < -4 || exponent >= count.unwrap_or(6) => with_exponent(decimal, 0),
            Notation::General => decimal.plain(0),
        };
        if self.has_minus() { format!("-{magnitude}") } else { magnitude }
    }
}

impl From<i128> for Number {
    fn from(integer: i128) -> Self {
        let bits = COUNT_BITS.max(128 - integer.unsigned_abs().leading_zeros() as u16);
        Self { text: integer.to_string().into(), bits }
    }
}
