//! Expressions, split into scalars.

use super::Compiler;
use super::access::Index;
use crate::cpu::elementary::{trunc, whole_bits};
use crate::cpu::fault::{Outcome, unsupported};
use crate::cpu::machine::Reg;
use crate::cpu::value::{Pointer, Space, Value};
use crate::cpu::word::{Word, words_in};
use naga::{BinaryOperator as B, DerivativeAxis, Expression, Handle, Scalar, ScalarKind, TypeInner, UnaryOperator};

impl<'c> Compiler<'c> {
    pub fn inner(&self, handle: Handle<Expression>) -> &'c TypeInner {
        self.frame.info[handle].ty.inner_with(&self.module.types)
    }

    pub fn scalar(&self, handle: Handle<Expression>) -> Scalar {
        self.inner(handle).scalar().unwrap_or(Scalar::U32)
    }

    /// The registers of a value that an effect reads.
    pub fn operand(&mut self, handle: Handle<Expression>) -> Outcome<Vec<Reg>> {
        self.words_of(handle).inspect(|regs| self.liveness.need(regs))
    }

    /// The registers of a value. They are filled only if something that is needed derives from them.
    pub fn words_of(&mut self, handle: Handle<Expression>) -> Outcome<Vec<Reg>> {
        match self.value(handle)? {
            Value::Words(regs) => Ok(regs),
            _ => unsupported(self.frame.span, "pointers as values"),
        }
    }

    pub fn value(&mut self, handle: Handle<Expression>) -> Outcome<Value> {
        if let Some(known) = self.frame.values.get(&handle) {
            return Ok(known.clone());
        }
        let expressions = &self.frame.function.expressions;
        let outer = std::mem::replace(&mut self.frame.span, expressions.get_span(handle));
        let value = match expressions[handle] {
            Expression::FunctionArgument(index) => self.frame.arguments[index as usize].clone(),
            Expression::LocalVariable(local) => {
                Value::Pointer(Pointer::to(Space::Registers, self.frame.locals[local.index()].0))
            }
            Expression::GlobalVariable(global) => self.global(global)?,
            Expression::AccessIndex { base, index } => self.part(base, Index::Constant(index))?,
            Expression::Access { base, index } => self.part(base, Index::Computed(index))?,
            Expression::Constant(constant) if !self.tables.contains_key(&constant) => {
                // In consecutive registers, so that it can be indexed where it is.
                let words = self.formulas.words(&expressions[handle], self.frame.span)?;
                let regs = self.allocate(words.len());
                self.constants.extend(regs.iter().copied().zip(words));
                Value::Words(self.tables.entry(constant).or_insert(regs).clone())
            }
            Expression::Constant(constant) => Value::Words(self.tables[&constant].clone()),
            ref other => Value::Words(self.compute(handle, other)?),
        };
        self.frame.span = outer;
        Ok(self.frame.values.entry(handle).or_insert(value).clone())
    }

    fn compute(&mut self, handle: Handle<Expression>, expression: &Expression) -> Outcome<Vec<Reg>> {
        let (scalar, has_other_width) = (self.scalar(handle), self.has_other_width(expression));
        if let Some(regs) = self.on_doubles(expression, scalar) {
            return regs;
        }
        let mut each = |operand, work: &dyn Fn(&mut Self, Reg, Scalar) -> Reg| {
            let (regs, scalar) = (self.words_of(operand)?, self.scalar(operand));
            Outcome::Ok(regs.into_iter().map(|reg| work(self, reg, scalar)).collect::<Vec<_>>())
        };
        let is_arithmetic =
            matches!(expression, Expression::Binary { .. } | Expression::Math { .. } | Expression::As { .. });
        let regs = match *expression {
            _ if has_other_width => self.other_width(expression, scalar)?,
            Expression::Unary { op, expr } => each(expr, &|this, x, scalar| match (op, scalar.kind) {
                (UnaryOperator::Negate, ScalarKind::Float) => lanes!(this, [x]: f32 => -x),
                (UnaryOperator::Negate, _) => lanes!(this, [x]: i32 => x.wrapping_neg()),
                _ => lanes!(this, [x]: u32 => !x),
            })?,
            Expression::As { expr, target } => each(expr, &|this, x, from| this.cast(x, from.kind, target.kind))?,
            Expression::Derivative { axis, ctrl, expr } => {
                each(expr, &|this, x, _| this.derivative(x, axis, ctrl != naga::DerivativeControl::Coarse))?
            }
            Expression::Bitcast { expr, .. } => self.bitcast(expr, scalar)?,
            Expression::Literal(_) | Expression::ZeroValue(_) | Expression::Override(_) => {
                self.formulas.words(expression, self.frame.span)?.into_iter().map(|word| self.constant(word)).collect()
            }
            Expression::Compose { ref components, .. } => {
                components.iter().map(|part| self.words_of(*part)).collect::<Outcome<Vec<_>>>()?.concat()
            }
            Expression::Splat { size, value } => self.words_of(value)?.repeat(size as usize),
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.words_of(vector)?;
                let lanes: Vec<_> = vector.chunks(words_in(scalar)).collect();
                pattern[..size as usize].iter().flat_map(|lane| lanes[*lane as usize]).copied().collect()
            }
            Expression::Load { pointer } => self.load(pointer)?,
            Expression::ArrayLength(pointer) => vec![self.array_length(pointer)?],
            Expression::Binary { op, left, right } => self.binary(op, left, right)?,
            Expression::Select { condition, accept, reject } => {
                let (mask, accept, reject) =
                    (self.words_of(condition)?, self.words_of(accept)?, self.words_of(reject)?);
                mask.iter()
                    .flat_map(|lane| std::iter::repeat_n(lane, words_in(scalar)))
                    .cycle()
                    .zip(accept)
                    .zip(reject)
                    .map(|((&mask, a), b)| lanes!(self, [mask, a, b]: u32 => a & mask | b & !mask))
                    .collect()
            }
            Expression::Relational { fun, argument } => {
                let op = if fun == naga::RelationalFunction::All { B::And } else { B::InclusiveOr };
                self.words_of(argument)?
                    .into_iter()
                    .reduce(|a, b| self.scalar_binary(op, a, b, ScalarKind::Bool))
                    .into_iter()
                    .collect()
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let arguments = [Some(arg), arg1, arg2, arg3]
                    .into_iter()
                    .flatten()
                    .map(|argument| self.words_of(argument))
                    .collect::<Outcome<Vec<_>>>()?;
                self.math(fun, &arguments, self.inner(arg))?
            }
            _ => self.read_texture(handle, expression)?,
        };
        let rounds = is_arithmetic && scalar == Scalar::F16;
        Ok(if rounds {
            regs.into_iter().map(|x| lanes!(self, [x]: f32 => half::f16::from_f32(x).to_f32())).collect()
        } else {
            regs
        })
    }

    fn cast(&mut self, x: Reg, from: ScalarKind, to: ScalarKind) -> Reg {
        use ScalarKind::{Bool, Float, Sint, Uint};
        match (from, to) {
            // WGSL clamps to the nearest integer that the float can hold.
            (Float, Sint) => lanes!(self, [x]: f32 => whole_bits(x, i32::MIN as f32, (i32::MAX - 127) as f32)),
            (Float, Uint) => lanes!(self, [x]: f32 => whole_bits(x, 0., (u32::MAX - 255) as f32)),
            (Float, Bool) => lanes!(self, [x]: f32 => x != 0.),
            (Sint, Float) => lanes!(self, [x]: i32 => x as f32),
            (Uint, Float) => lanes!(self, [x]: u32 => x as f32),
            (Sint | Uint, Bool) => lanes!(self, [x]: u32 => x != 0),
            (Bool, Float) => lanes!(self, [x]: u32 => x & 1f32.word()),
            (Bool, Sint | Uint) => lanes!(self, [x]: u32 => x & 1),
            _ => x,
        }
    }

    pub fn derivative(&mut self, x: Reg, axis: DerivativeAxis, is_fine: bool) -> Reg {
        let step = match axis {
            DerivativeAxis::X => 1,
            DerivativeAxis::Y => 2,
            DerivativeAxis::Width => {
                let [across, down] =
                    [DerivativeAxis::X, DerivativeAxis::Y].map(|axis| self.derivative(x, axis, is_fine));
                return lanes!(self, [across, down]: f32 => across.abs() + down.abs());
            }
        };
        let (to, origin) = (self.register(), if is_fine { !step } else { !3 });
        self.liveness.need(&[x]);
        self.act(move |machine| match machine.in_quads {
            true => machine.map_rows(to, [x], |[row]| {
                std::array::from_fn(|lane| {
                    (f32::from_word(row[lane & origin | step]) - f32::from_word(row[lane & origin])).word()
                })
            }),
            false => machine.fill(to, 0),
        });
        to
    }

    fn binary(&mut self, op: B, left: Handle<Expression>, right: Handle<Expression>) -> Outcome<Vec<Reg>> {
        let (a, b, kind) = (self.words_of(left)?, self.words_of(right)?, self.scalar(left).kind);
        let shape = |inner: &TypeInner| match *inner {
            TypeInner::Matrix { rows, .. } => Some(rows as usize),
            _ => None,
        };
        let (rows, inner) = match (op, shape(self.inner(left)), shape(self.inner(right))) {
            (B::Multiply, Some(rows), _) if b.len() > 1 => (rows, a.len() / rows),
            (B::Multiply, None, Some(inner)) if a.len() > 1 => (1, inner),
            _ => {
                return Ok((0..a.len().max(b.len()))
                    .map(|lane| self.scalar_binary(op, a[lane % a.len()], b[lane % b.len()], kind))
                    .collect());
            }
        };
        let row = |index: usize| a.iter().copied().skip(index).step_by(rows).collect::<Vec<_>>();
        Ok(b.chunks(inner)
            .flat_map(|column| (0..rows).map(move |index| (index, column)))
            .map(|(index, column)| self.dot(&row(index), column))
            .collect())
    }

    pub fn scalar_binary(&mut self, op: B, a: Reg, b: Reg, kind: ScalarKind) -> Reg {
        macro_rules! ordered {
            ($body:expr) => {
                match kind {
                    ScalarKind::Float => self.map([a, b], |[a, b]: [f32; 2]| $body(&a, &b)),
                    ScalarKind::Sint => self.map([a, b], |[a, b]: [i32; 2]| $body(&a, &b)),
                    _ => self.map([a, b], |[a, b]: [u32; 2]| $body(&a, &b)),
                }
            };
        }
        match (op, kind) {
            (B::Add, ScalarKind::Float) => lanes!(self, [a, b]: f32 => a + b),
            (B::Subtract, ScalarKind::Float) => lanes!(self, [a, b]: f32 => a - b),
            (B::Multiply, ScalarKind::Float) => lanes!(self, [a, b]: f32 => a * b),
            (B::Divide, ScalarKind::Float) => lanes!(self, [a, b]: f32 => a / b),
            (B::Modulo, ScalarKind::Float) => lanes!(self, [a, b]: f32 => a - b * trunc(a / b)),
            (B::Add, _) => lanes!(self, [a, b]: u32 => a.wrapping_add(b)),
            (B::Subtract, _) => lanes!(self, [a, b]: u32 => a.wrapping_sub(b)),
            (B::Multiply, _) => lanes!(self, [a, b]: u32 => a.wrapping_mul(b)),
            (B::Divide, ScalarKind::Sint) => lanes!(self, [a, b]: i32 => a.checked_div(b).unwrap_or(a)),
            (B::Divide, _) => lanes!(self, [a, b]: u32 => a.checked_div(b).unwrap_or(a)),
            (B::Modulo, ScalarKind::Sint) => lanes!(self, [a, b]: i32 => a.checked_rem(b).unwrap_or(0)),
            (B::Modulo, _) => lanes!(self, [a, b]: u32 => a.checked_rem(b).unwrap_or(0)),
            (B::And | B::LogicalAnd, _) => lanes!(self, [a, b]: u32 => a & b),
            (B::InclusiveOr | B::LogicalOr, _) => lanes!(self, [a, b]: u32 => a | b),
            (B::ExclusiveOr, _) => lanes!(self, [a, b]: u32 => a ^ b),
            (B::ShiftLeft, _) => lanes!(self, [a, b]: u32 => a.wrapping_shl(b)),
            (B::ShiftRight, ScalarKind::Sint) => lanes!(self, [a, b]: i32 => a.wrapping_shr(b as u32)),
            (B::ShiftRight, _) => lanes!(self, [a, b]: u32 => a.wrapping_shr(b)),
            (B::Equal, _) => ordered!(PartialEq::eq),
            (B::NotEqual, _) => ordered!(PartialEq::ne),
            (B::Less, _) => ordered!(PartialOrd::lt),
            (B::LessEqual, _) => ordered!(PartialOrd::le),
            (B::Greater, _) => ordered!(PartialOrd::gt),
            (B::GreaterEqual, _) => ordered!(PartialOrd::ge),
        }
    }
}
