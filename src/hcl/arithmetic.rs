//! Arithmetic on numbers that binary holds exactly, such as 1.5 and 0.25 but not 0.1.

use super::value::Number;

/// `numerator / 2^halvings`.
struct Binary {
    numerator: i128,
    halvings: u32,
}

impl Binary {
    fn of(number: &Number) -> Option<Self> {
        let (whole, fraction) = number.as_str().split_once('.').unwrap_or((number.as_str(), ""));
        let halvings = u32::try_from(fraction.len()).ok()?;
        let (digits, fives) =
            ([whole, fraction].concat().parse::<i128>().ok()?, 5_i128.checked_pow(halvings)?);
        (digits % fives == 0).then_some(Self { numerator: digits / fives, halvings })
    }

    fn over(&self, halvings: u32) -> Option<i128> {
        self.numerator.checked_mul(2_i128.checked_pow(halvings - self.halvings)?)
    }

    fn decimal(&self) -> Option<Number> {
        let digits = self.numerator.checked_mul(5_i128.checked_pow(self.halvings)?)?;
        Number::parse(&format!("{digits}e-{}", self.halvings))
    }
}

/// None unless both numbers and the result are exact in binary, and of a moderate size.
pub fn calculate(left: &Number, operator: &str, right: &Number) -> Option<Number> {
    let (left, right) = (Binary::of(left)?, Binary::of(right)?);
    let halvings = left.halvings.max(right.halvings);
    let (a, b) = (left.over(halvings)?, right.over(halvings)?);
    let (numerator, halvings) = match operator {
        "+" => (a.checked_add(b)?, halvings),
        "-" => (a.checked_sub(b)?, halvings),
        "*" => (left.numerator.checked_mul(right.numerator)?, left.halvings + right.halvings),
        "/" => {
            let odd = b.checked_shr(b.trailing_zeros())?;
            (a.checked_div(odd).filter(|quotient| quotient * odd == a)?, b.trailing_zeros())
        }
        _ => (a.checked_rem(b)?, halvings),
    };
    let spare = numerator.trailing_zeros().min(halvings);
    Binary { numerator: numerator >> spare, halvings: halvings - spare }.decimal()
}
