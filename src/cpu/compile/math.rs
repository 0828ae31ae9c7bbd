//! WGSL's builtin functions on scalars, vectors and matrices.

use super::Compiler;
use crate::cpu::elementary::{self, floor, is_huge_angle, round, trunc};
use crate::cpu::fault::{Outcome, unsupported};
use crate::cpu::machine::Reg;
use crate::cpu::word::Word;
use half::f16;
use naga::{BinaryOperator as B, MathFunction as M, ScalarKind, TypeInner};

fn min<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

fn max<T: PartialOrd>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

fn saturate(x: f32) -> f32 {
    min(1., max(0., x))
}

/// The exponent for which the fraction of `x` lies from 0.5 to 1.
fn exponent(x: f32) -> i32 {
    if x == 0. || !x.is_finite() { 0 } else { (f64::from(x).to_bits() >> 52 & 0x7ff) as i32 - 1022 }
}

fn ldexp(x: f32, exponent: i32) -> f32 {
    (f64::from(x) * 2f64.powi(exponent.clamp(-400, 400))) as f32
}

/// The offset and the mask of a bit field, kept inside the word.
fn field(offset: u32, count: u32) -> (u32, u32) {
    let (offset, count) = (offset.min(32), count.min(32 - offset.min(32)));
    (offset % 32, (((1u64 << count) - 1) << offset) as u32)
}

impl Compiler<'_> {
    pub fn dot(&mut self, a: &[Reg], b: &[Reg]) -> Reg {
        match (a, b) {
            (&[a, b, c], &[x, y, z]) => lanes!(self, [a, b, c, x, y, z]: f32 => a * x + b * y + c * z),
            (&[a, b], &[x, y]) => lanes!(self, [a, b, x, y]: f32 => a * x + b * y),
            (&[a], &[x]) => lanes!(self, [a, x]: f32 => a * x),
            _ => {
                let (rest, a, x) = (self.dot(&a[..3], &b[..3]), a[3], b[3]);
                lanes!(self, [rest, a, x]: f32 => rest + a * x)
            }
        }
    }

    fn length(&mut self, vector: &[Reg]) -> Reg {
        let (square, x) = (self.dot(vector, vector), vector[0]);
        if vector.len() == 1 { lanes!(self, [x]: f32 => x.abs()) } else { lanes!(self, [square]: f32 => square.sqrt()) }
    }

    fn determinant(&mut self, columns: &[Vec<Reg>]) -> Reg {
        let [first, rest @ ..] = columns else { return self.constant(1f32) };
        (0..first.len()).rev().fold(self.constant(0f32), |sum, row| {
            let minor: Vec<_> = rest.iter().map(|column| [&column[..row], &column[row + 1..]].concat()).collect();
            let (minor, element) = (self.determinant(&minor), first[row]);
            lanes!(self, [element, minor, sum]: f32 => element * minor - sum)
        })
    }

    /// `first` is the type of the first argument.
    pub fn math(&mut self, function: M, arguments: &[Vec<Reg>], first: &TypeInner) -> Outcome<Vec<Reg>> {
        let (a, b, kind) = (
            &arguments[0][..],
            &arguments[1.min(arguments.len() - 1)][..],
            first.scalar_kind().unwrap_or(ScalarKind::Uint),
        );
        let rows = if let TypeInner::Matrix { rows, .. } = *first { rows as usize } else { 1 };
        let pairs = || a.iter().copied().zip(b.iter().copied());
        Ok(match function {
            M::Dot if kind == ScalarKind::Float => vec![self.dot(a, b)],
            M::Dot => vec![pairs().fold(
                self.constant(0u32),
                |sum, (a, b)| lanes!(self, [sum, a, b]: u32 => sum.wrapping_add(a.wrapping_mul(b))),
            )],
            M::Length => vec![self.length(a)],
            M::Distance => {
                let difference: Vec<_> = pairs().map(|(a, b)| self.scalar_binary(B::Subtract, a, b, kind)).collect();
                vec![self.length(&difference)]
            }
            M::Normalize => {
                let length = self.length(a);
                a.iter().map(|&x| lanes!(self, [x, length]: f32 => x / length)).collect()
            }
            M::Cross => [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| self.map([a[i], b[j], a[j], b[i]], |[p, q, r, s]: [f32; 4]| p * q - r * s))
                .into(),
            M::FaceForward => {
                let side = self.dot(b, &arguments[2]);
                a.iter().map(|&x| lanes!(self, [x, side]: f32 => if side < 0. { x } else { -x })).collect()
            }
            M::Reflect => {
                let along = self.dot(a, b);
                pairs().map(|(x, normal)| lanes!(self, [x, normal, along]: f32 => x - 2. * along * normal)).collect()
            }
            M::Refract => {
                let (along, ratio) = (self.dot(a, b), arguments[2][0]);
                let k = lanes!(self, [along, ratio]: f32 => 1. - ratio * ratio * (1. - along * along));
                let refract = |(x, normal)| {
                    lanes!(self, [x, normal, along, ratio, k]: f32 => {
                        if k < 0. { 0. } else { ratio * x - (ratio * along + k.sqrt()) * normal }
                    })
                };
                pairs().map(refract).collect()
            }
            M::Transpose => (0..rows).flat_map(|row| a.iter().copied().skip(row).step_by(rows)).collect(),
            M::Determinant => vec![self.determinant(&a.chunks(rows).map(Vec::from).collect::<Vec<_>>())],
            M::Modf => {
                let wholes: Vec<_> = a.iter().map(|&x| lanes!(self, [x]: f32 => trunc(x))).collect();
                a.iter().map(|&x| lanes!(self, [x]: f32 => x - trunc(x))).chain(wholes).collect()
            }
            M::Frexp => {
                let exponents: Vec<_> = a.iter().map(|&x| lanes!(self, [x]: f32 => exponent(x))).collect();
                a.iter().map(|&x| lanes!(self, [x]: f32 => ldexp(x, -exponent(x)))).chain(exponents).collect()
            }
            _ => match (self.pack(function, a), self.unpack(function, a[0])) {
                (Some(word), _) => vec![word],
                (_, Some(vector)) => vector,
                _ => {
                    let lane = |index: usize| {
                        std::array::from_fn(|argument| {
                            arguments.get(argument).map_or(a[0], |regs| regs[index % regs.len()])
                        })
                    };
                    let each = (0..arguments.iter().map(Vec::len).max().unwrap_or(1)).map(|index| {
                        if kind == ScalarKind::Float {
                            self.float(function, lane(index))
                        } else {
                            self.integer(function, lane(index), kind)
                        }
                    });
                    return each
                        .collect::<Option<_>>()
                        .map_or_else(|| unsupported(self.frame.span, &format!("`{function:?}`")), Ok);
                }
            },
        })
    }

    /// A sine or a cosine, which is left to the standard library where the angle is huge.
    fn wave(&mut self, x: Reg, quick: impl Fn(f32) -> f32 + Send + Sync + 'static, general: fn(f32) -> f32) -> Reg {
        self.map_mostly(
            [x],
            #[inline(always)]
            move |[x]| quick(x),
            move |[x]| is_huge_angle(x).then(|| general(x)),
        )
    }

    fn float(&mut self, function: M, [x, y, z, _]: [Reg; 4]) -> Option<Reg> {
        macro_rules! table {
            ($($name:ident $regs:tt => $body:expr,)*) => {
                match function {
                    M::Sin => Some(self.wave(x, elementary::sin, f32::sin)),
                    M::Cos => Some(self.wave(x, elementary::cos, f32::cos)),
                    $(M::$name => Some(lanes!(self, $regs: f32 => $body)),)*
                    _ => None,
                }
            };
        }
        table! {
            Abs [x] => x.abs(),
            Min [x, y] => min(x, y),
            Max [x, y] => max(x, y),
            Clamp [x, y, z] => min(max(y, x), z),
            Saturate [x] => saturate(x),
            Cosh [x] => x.cosh(),
            Sinh [x] => x.sinh(),
            Tan [x] => x.tan(),
            Tanh [x] => elementary::tanh(x),
            Acos [x] => x.acos(),
            Asin [x] => x.asin(),
            Atan [x] => x.atan(),
            Atan2 [x, y] => x.atan2(y),
            Asinh [x] => x.asinh(),
            Acosh [x] => x.acosh(),
            Atanh [x] => f64::from(x).atanh() as f32,
            Radians [x] => x.to_radians(),
            Degrees [x] => x.to_degrees(),
            Ceil [x] => -floor(-x),
            Floor [x] => floor(x),
            Round [x] => round(x),
            Fract [x] => x - floor(x),
            Trunc [x] => trunc(x),
            Ldexp [x, y] => ldexp(x, i32::from_word(y.word())),
            Exp [x] => elementary::exp(x),
            Exp2 [x] => elementary::exp2(x),
            Log [x] => elementary::log(x),
            Log2 [x] => elementary::log2(x),
            Pow [x, y] => elementary::pow(x, y),
            Sign [x] => f32::from(x > 0.) - f32::from(x < 0.),
            Fma [x, y, z] => x * y + z,
            Mix [x, y, z] => x * (1. - z) + y * z,
            Step [x, y] => f32::from(x <= y),
            SmoothStep [x, y, z] => { let t = saturate((z - x) / (y - x)); t * t * (3. - 2. * t) },
            Sqrt [x] => x.sqrt(),
            InverseSqrt [x] => 1. / x.sqrt(),
            QuantizeToF16 [x] => f16::from_f32(x).to_f32(),
        }
    }

    fn integer(&mut self, function: M, [x, y, z, w]: [Reg; 4], kind: ScalarKind) -> Option<Reg> {
        let byte = |word: u32, index: u32| (word >> (8 * index)) as u8;
        Some(match (function, kind == ScalarKind::Sint) {
            (M::Abs, true) => lanes!(self, [x]: i32 => x.wrapping_abs()),
            (M::Abs, false) => x,
            (M::Sign, _) => lanes!(self, [x]: i32 => x.signum()),
            (M::Min, true) => lanes!(self, [x, y]: i32 => min(x, y)),
            (M::Min, false) => lanes!(self, [x, y]: u32 => min(x, y)),
            (M::Max, true) => lanes!(self, [x, y]: i32 => max(x, y)),
            (M::Max, false) => lanes!(self, [x, y]: u32 => max(x, y)),
            (M::Clamp, true) => lanes!(self, [x, y, z]: i32 => min(max(x, y), z)),
            (M::Clamp, false) => lanes!(self, [x, y, z]: u32 => min(max(x, y), z)),
            (M::CountTrailingZeros, _) => lanes!(self, [x]: u32 => x.trailing_zeros()),
            (M::CountLeadingZeros, _) => lanes!(self, [x]: u32 => x.leading_zeros()),
            (M::CountOneBits, _) => lanes!(self, [x]: u32 => x.count_ones()),
            (M::ReverseBits, _) => lanes!(self, [x]: u32 => x.reverse_bits()),
            (M::FirstTrailingBit, _) => lanes!(self, [x]: u32 => if x == 0 { u32::MAX } else { x.trailing_zeros() }),
            (M::FirstLeadingBit, true) => lanes!(self, [x]: i32 => 31 - (x ^ x >> 31).leading_zeros() as i32),
            (M::FirstLeadingBit, false) => lanes!(self, [x]: u32 => 31 - x.leading_zeros() as i32),
            (M::ExtractBits, is_signed) => self.map([x, y, z], move |[x, offset, count]: [u32; 3]| {
                let (offset, mask) = field(offset, count);
                let (bits, sign) = ((x & mask) >> offset, (mask >> offset) ^ (mask >> offset >> 1));
                if is_signed { (bits ^ sign).wrapping_sub(sign) } else { bits }
            }),
            (M::InsertBits, _) => {
                lanes!(self, [x, y, z, w]: u32 => { let (offset, mask) = field(z, w); x & !mask | y << offset & mask })
            }
            (M::Dot4U8Packed, _) => self.map([x, y], move |[x, y]: [u32; 2]| {
                (0..4).map(|at| u32::from(byte(x, at)) * u32::from(byte(y, at))).sum::<u32>()
            }),
            (M::Dot4I8Packed, _) => self.map([x, y], move |[x, y]: [u32; 2]| {
                (0..4).map(|at| i32::from(byte(x, at) as i8) * i32::from(byte(y, at) as i8)).sum::<i32>()
            }),
            _ => return None,
        })
    }

    fn pack(&mut self, function: M, vector: &[Reg]) -> Option<Reg> {
        let encode: fn(u32) -> i32 = match function {
            M::Pack4x8snorm => |x| (0.5 + 127. * f32::from_word(x).clamp(-1., 1.)).floor() as i32,
            M::Pack4x8unorm => |x| (0.5 + 255. * saturate(f32::from_word(x))) as i32,
            M::Pack2x16snorm => |x| (0.5 + 32767. * f32::from_word(x).clamp(-1., 1.)).floor() as i32,
            M::Pack2x16unorm => |x| (0.5 + 65535. * saturate(f32::from_word(x))) as i32,
            M::Pack2x16float => |x| f16::from_f32(f32::from_word(x)).to_bits().into(),
            M::Pack4xI8 | M::Pack4xU8 => i32::from_word,
            M::Pack4xI8Clamp => |x| i32::from_word(x).clamp(-128, 127),
            M::Pack4xU8Clamp => |x| x.min(255) as i32,
            _ => return None,
        };
        let bits = 32 / vector.len() as u32;
        let zero = self.constant(0u32);
        Some(vector.iter().rev().fold(zero, |high, &x| {
            self.map([high, x], move |[high, x]: [u32; 2]| high << bits | encode(x).word() & ((1 << bits) - 1))
        }))
    }

    fn unpack(&mut self, function: M, word: Reg) -> Option<Vec<Reg>> {
        let (count, decode): (u32, fn(u32) -> u32) = match function {
            M::Unpack4x8snorm => (4, |x| (f32::from(x as i8) / 127.).max(-1.).word()),
            M::Unpack4x8unorm => (4, |x| (f32::from(x as u8) / 255.).word()),
            M::Unpack2x16snorm => (2, |x| (f32::from(x as i16) / 32767.).max(-1.).word()),
            M::Unpack2x16unorm => (2, |x| (f32::from(x as u16) / 65535.).word()),
            M::Unpack2x16float => (2, |x| f16::from_bits(x as u16).to_f32().word()),
            M::Unpack4xI8 => (4, |x| i32::from(x as i8).word()),
            M::Unpack4xU8 => (4, |x| x & 0xff),
            _ => return None,
        };
        Some(
            (0..count)
                .map(|lane| self.map([word], move |[word]: [u32; 1]| decode(word >> (lane * 32 / count))))
                .collect(),
        )
    }
}
