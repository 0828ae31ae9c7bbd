//! Literals, and the values of simple constants.

use super::Scalar;
use std::rc::Rc;

/// A `bool` is 0 or 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Whole(i128),
    Float(f64),
    List(Rc<[Value]>),
}

impl Value {
    pub fn whole(&self) -> Option<i128> {
        if let Self::Whole(value) = self { Some(*value) } else { None }
    }

    pub fn float(&self) -> Option<f64> {
        if let Self::Float(value) = self { Some(*value) } else { self.whole().map(|value| value as f64) }
    }

    /// Whether it is 1, 2, 0.5 or the like, in every lane.
    pub fn is_power_of_two(&self) -> bool {
        match self {
            Self::List(lanes) => lanes.iter().all(Self::is_power_of_two),
            _ => self.float().is_some_and(|value| value > 0. && value.to_bits() << 12 == 0),
        }
    }

    pub fn has_zero(&self) -> bool {
        if let Self::List(lanes) = self { lanes.iter().any(Self::has_zero) } else { self.float() == Some(0.) }
    }

    pub fn part(&self, index: usize) -> Option<Self> {
        if let Self::List(parts) = self { parts.get(index).cloned() } else { None }
    }

    pub fn cast(&self, scalar: Scalar) -> Option<Self> {
        Some(match self {
            Self::List(parts) => Self::List(parts.iter().map(|part| part.cast(scalar)).collect::<Option<_>>()?),
            _ if scalar == Scalar::Bool => Self::Whole((self.float()? != 0.).into()),
            _ if scalar == Scalar::F32 => Self::Float(f64::from(self.float()? as f32)),
            _ if scalar.is_float() => Self::Float(self.float()?),
            Self::Whole(value) => Self::Whole(scalar.wrap(*value)),
            Self::Float(value) => Self::Whole((*value as i128).clamp(scalar.range().0, scalar.range().1)),
        })
    }

    /// `self operator other`, where both have the type `scalar`.
    pub fn binary(&self, operator: &str, other: &Self, scalar: Scalar) -> Option<Self> {
        if scalar.is_integer() {
            return Some(Self::Whole(scalar.wrap(whole_operation(operator, self.whole()?, other.whole()?)?)));
        }
        let (left, right) = (self.float()?, other.float()?);
        let value = match operator {
            "+" => left + right,
            "-" => left - right,
            "*" => left * right,
            "/" => left / right,
            _ => return None,
        };
        Self::Float(value).cast(scalar)
    }

    /// The builtin `name`, on scalars of the type `scalar`.
    pub fn call(name: &str, arguments: &[Self], scalar: Scalar) -> Option<Self> {
        let wholes: Option<Vec<_>> = arguments.iter().map(Self::whole).collect();
        let floats: Vec<_> = arguments.iter().map(Self::float).collect::<Option<_>>()?;
        let value = match (name, wholes.as_deref().filter(|_| scalar.is_integer()), &floats[..]) {
            ("min", Some([a, b]), _) => Self::Whole(*a.min(b)),
            ("max", Some([a, b]), _) => Self::Whole(*a.max(b)),
            ("clamp", Some([x, low, high]), _) => Self::Whole(*x.max(low).min(high)),
            ("abs", Some([x]), _) => Self::Whole(x.abs()),
            ("sign", Some([x]), _) => Self::Whole(x.signum()),
            ("floor", _, [x]) => Self::Float(x.floor()),
            ("ceil", _, [x]) => Self::Float(x.ceil()),
            _ => return None,
        };
        value.cast(scalar)
    }
}

/// `left operator right` with no bound on the result, and a quotient that truncates.
pub fn whole_operation(operator: &str, left: i128, right: i128) -> Option<i128> {
    let amount = u32::try_from(right).ok().filter(|amount| *amount < 64);
    Some(match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        "%" => left.checked_rem(right)?,
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "<<" => left << amount?,
        ">>" => left >> amount?,
        _ => return None,
    })
}

pub struct Literal {
    /// As written, in lower case and without its suffix.
    digits: String,
    pub scalar: Scalar,
}

impl Literal {
    pub fn new(text: &str) -> Self {
        let text = text.to_ascii_lowercase();
        let is_hex = text.starts_with("0x");
        let suffixes = [
            ("li", Scalar::I64),
            ("lu", Scalar::U64),
            ("lf", Scalar::F64),
            ("i", Scalar::I32),
            ("u", Scalar::U32),
            ("h", Scalar::F16),
            ("f", Scalar::F32),
        ];
        // In a hexadecimal number an `f` is a digit, except after the exponent.
        let has = |suffix: &str| text.ends_with(suffix) && (suffix != "f" || !is_hex || text.contains('p'));
        let is_float = text.contains(['.', if is_hex { 'p' } else { 'e' }]);
        let (suffix, scalar) = (suffixes.into_iter().find(|(suffix, _)| has(suffix)))
            .unwrap_or(("", if is_float { Scalar::AbstractFloat } else { Scalar::AbstractInt }));
        Self { digits: text[..text.len() - suffix.len()].to_owned(), scalar }
    }

    pub fn value(&self) -> Option<Value> {
        Some(match (self.digits.strip_prefix("0x"), self.scalar.is_float()) {
            (None, false) => Value::Whole(self.digits.parse().ok()?),
            (None, true) => Value::Float(self.digits.parse().ok()?),
            (Some(digits), false) => Value::Whole(i128::from_str_radix(digits, 16).ok()?),
            (Some(digits), true) => {
                let (mantissa, exponent) = digits.split_once('p').unwrap_or((digits, "0"));
                let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
                let digits = mantissa.chars().filter_map(|digit| digit.to_digit(16));
                let mantissa = digits.fold(0., |sum, digit| sum * 16. + f64::from(digit));
                Value::Float(mantissa * (exponent.parse::<f64>().ok()? - 4. * places as f64).exp2())
            }
        })
    }

    /// The same digits as Prettier leaves them. A float keeps a point or an exponent, and so stays a float.
    pub fn spelling(&self) -> String {
        if !self.scalar.is_float() {
            return self.digits.clone();
        }
        let decimal = match self.value() {
            Some(Value::Float(value)) if self.digits.starts_with("0x") && f64::from(value as f32) == value => {
                format!("{:?}", value as f32)
            }
            Some(Value::Float(value)) if self.digits.starts_with("0x") => format!("{value:?}"),
            _ => self.digits.clone(),
        };
        let (mantissa, exponent) = decimal.split_once('e').unwrap_or((&decimal, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (whole, short) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
        let (sign, power) = exponent.strip_prefix('-').map_or(("", exponent), |power| ("-", power));
        let power = power.trim_start_matches(['+', '0']);
        let point = match short {
            "" if fraction.is_empty() && !power.is_empty() => String::new(),
            "" => ".0".to_owned(),
            _ => format!(".{short}"),
        };
        let exponent = if power.is_empty() { String::new() } else { format!("e{sign}{power}") };
        format!("{}{point}{exponent}", if whole.is_empty() { "0" } else { whole })
    }
}
