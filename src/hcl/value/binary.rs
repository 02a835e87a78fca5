//! Binary fractions of any precision, rounded as Go's `big.Float` rounds them: to the nearest, and ties to even.

use num_bigint::{BigInt, BigUint, Sign};

/// `mantissa * 2^exponent`.
#[derive(Clone)]
pub struct Binary {
    mantissa: BigInt,
    exponent: i64,
}

/// `0.digits * 10^point`, with no zero at either end of the digits. Zero has none.
pub struct Decimal {
    pub digits: String,
    pub point: i64,
}

fn power(base: u32, exponent: i64) -> BigUint {
    BigUint::from(base).pow(exponent.unsigned_abs() as u32)
}

/// The quotient, rounded to the nearest and ties to even.
fn divide(numerator: &BigUint, denominator: &BigUint) -> BigUint {
    let (quotient, twice_rest) = (numerator / denominator, (numerator % denominator) << 1_u8);
    let rounds_up = twice_rest > *denominator || twice_rest == *denominator && quotient.bit(0);
    quotient + u32::from(rounds_up)
}

impl Binary {
    /// Of a plain decimal, such as `-1.5`.
    pub fn parse(text: &str, bits: u16) -> Self {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits = [whole, fraction].concat().parse::<BigInt>().unwrap_or_default();
        Self::ratio(&digits, &power(10, fraction.len() as i64).into(), 0, bits)
    }

    /// `numerator / denominator * 2^exponent`, with a mantissa of exactly `bits` bits, or one more if it rounds up.
    fn ratio(numerator: &BigInt, denominator: &BigInt, exponent: i64, bits: u16) -> Self {
        let sign = numerator.sign() * denominator.sign();
        let (numerator, denominator) = (numerator.magnitude(), denominator.magnitude());
        let scaled = |shift: i64| (numerator << shift.max(0), denominator << (-shift).max(0));
        let mut shift = i64::from(bits) + denominator.bits() as i64 - numerator.bits() as i64;
        let (top, bottom) = scaled(shift);
        if (top / bottom).bits() > bits.into() {
            shift -= 1;
        }
        let (top, bottom) = scaled(shift);
        Self { mantissa: BigInt::from_biguint(sign, divide(&top, &bottom)), exponent: exponent - shift }
    }

    pub fn rounded(&self, bits: u16) -> Self {
        Self::ratio(&self.mantissa, &1.into(), self.exponent, bits)
    }

    pub fn sign(&self) -> Sign {
        self.mantissa.sign()
    }

    /// The precision that holds it exactly.
    pub fn least_bits(&self) -> u16 {
        (self.mantissa.bits() - self.mantissa.trailing_zeros().unwrap_or(0)) as u16
    }

    /// Exact, as are [`Binary::minus`] and [`Binary::times`].
    pub fn plus(&self, other: &Self) -> Self {
        let exponent = self.exponent.min(other.exponent);
        let aligned = |it: &Self| &it.mantissa << (it.exponent - exponent);
        Self { mantissa: aligned(self) + aligned(other), exponent }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&Self { mantissa: -&other.mantissa, exponent: other.exponent })
    }

    pub fn times(&self, other: &Self) -> Self {
        Self { mantissa: &self.mantissa * &other.mantissa, exponent: self.exponent + other.exponent }
    }

    /// `other` is not zero.
    pub fn over(&self, other: &Self, bits: u16) -> Self {
        Self::ratio(&self.mantissa, &other.mantissa, self.exponent - other.exponent, bits)
    }

    /// Without its fraction.
    pub fn truncated(&self) -> Self {
        let dropped = (-self.exponent).max(0);
        let mantissa = BigInt::from_biguint(self.sign(), self.mantissa.magnitude() >> dropped);
        Self { mantissa, exponent: self.exponent + dropped }
    }

    /// Its magnitude and half of its last bit, both times `10^places`, and those places.
    fn scaled(&self) -> (BigUint, BigUint, i64) {
        let exponent = self.exponent - 1;
        let half = power(if exponent < 0 { 5 } else { 2 }, exponent);
        ((self.mantissa.magnitude() << 1_u8) * &half, half, (-exponent).max(0))
    }

    /// Every digit of its magnitude.
    pub fn exact(&self) -> Decimal {
        let (whole, _, places) = self.scaled();
        Decimal::of(&whole, places)
    }

    /// The fewest digits that are nearer to its magnitude than to the next number of this precision.
    pub fn shortest(&self, bits: u16) -> Decimal {
        let rounded = self.rounded(bits).rounded(bits);
        let (whole, half, places) = rounded.scaled();
        let is_near = |distance: &BigUint| *distance < half || *distance == half && !rounded.mantissa.bit(0);
        let shortened = |dropped: i64| {
            let unit = power(10, dropped);
            let below = &whole % &unit;
            match (is_near(&below), is_near(&(&unit - &below))) {
                (true, true) => Some(divide(&whole, &unit) * unit),
                (true, false) => Some(&whole - below),
                (false, true) => Some(&whole - below + unit),
                (false, false) => None,
            }
        };
        // If so many digits can be dropped, so can fewer.
        let counts: Vec<_> = (0..=whole.bits() as i64 / 3).collect();
        let most = counts.partition_point(|&dropped| shortened(dropped).is_some()) as i64 - 1;
        Decimal::of(&shortened(most).unwrap_or_default(), places)
    }
}

impl Decimal {
    fn of(whole: &BigUint, places: i64) -> Self {
        Self::parse(&whole.to_string()).shifted(-places)
    }

    /// Of a plain decimal without a sign.
    pub fn parse(text: &str) -> Self {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let all = [whole, fraction].concat();
        let digits = all.trim_start_matches('0');
        let point = whole.len() as i64 - (all.len() - digits.len()) as i64;
        Self { digits: digits.trim_end_matches('0').to_owned(), point: 0 }.shifted(point)
    }

    /// Times `10^places`.
    pub fn shifted(self, places: i64) -> Self {
        Self { point: if self.digits.is_empty() { 0 } else { self.point + places }, ..self }
    }

    /// To this many digits.
    pub fn rounded(self, count: i64) -> Self {
        let dropped = self.digits.len() as i64 - count;
        if dropped <= 0 {
            return self;
        }
        let kept = divide(&self.digits.parse().unwrap_or_default(), &power(10, dropped));
        Self::of(&kept, count - self.point)
    }

    /// Without an exponent, and with at least this many places after the point.
    pub fn plain(&self, places: usize) -> String {
        let split = self.point.clamp(0, self.digits.len() as i64) as usize;
        let (whole, fraction) = self.digits.split_at(split);
        let whole = whole.to_owned() + &"0".repeat(self.point.max(1) as usize - split);
        let fraction = "0".repeat((-self.point).max(0) as usize) + fraction;
        let padding = "0".repeat(places.saturating_sub(fraction.len()));
        let dot = if fraction.is_empty() && places == 0 { "" } else { "." };
        [&whole, dot, &fraction, &padding].concat()
    }
}
