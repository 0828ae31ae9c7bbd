//! Calls of the functions that take a `ray_query`.

use super::inputs::{Arity, Inputs};
use crate::frontend::builtins::{Builtin, RayOp};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::resolve::Space;
use crate::frontend::tree::{Effects, Kind};
use crate::frontend::types::{BOOL, F32, Length, Scalar, Ty};
use crate::source::Span;

impl<'a> Checker<'a, '_> {
    pub fn ray_call(
        &mut self,
        builtin: &'static Builtin,
        op: RayOp,
        mut inputs: Inputs<'a>,
        arity: Arity,
    ) -> Option<Typed<'a>> {
        self.involves(if builtin.op.acts() { Effects::LOCAL_WRITE | Effects::WORK } else { Effects::WORK });
        let query = self.next_place(&mut inputs, arity)?;
        // naga takes a query only as a variable of the function itself.
        let vertex_return = match (query.ty, self.kind(query.node)) {
            (Ty::RayQuery { vertex_return }, Kind::Local(var)) if self.out.vars[var].owner == self.frame.id => {
                vertex_return
            }
            (Ty::Error, _) => return None,
            _ => return Some(self.refuse(errors::needs_ray_query(query.span, builtin.name))),
        };
        let ty = match op {
            RayOp::Proceed => BOOL,
            RayOp::Intersection { .. } => self.ray_type("RayIntersection"),
            RayOp::Positions { .. } if !vertex_return => {
                return Some(self.refuse(errors::needs_vertex_return(query.span, "ray_query")));
            }
            RayOp::Positions { .. } => Ty::Array(&Ty::Vector(3, Scalar::F32), Length::Fixed(3)),
            RayOp::Initialize | RayOp::Generate | RayOp::Confirm | RayOp::Terminate => Ty::Void,
        };
        let mut arguments = vec![query];
        while let Some((index, input)) = self.next_input(&mut inputs, arity).ok()? {
            let wanted = match (op, index) {
                (RayOp::Initialize, 1) => Ty::AccelerationStructure { vertex_return },
                (RayOp::Initialize, _) => self.ray_type("RayDesc"),
                _ => F32,
            };
            let argument = self.input_value(input, Hint::Type(wanted));
            arguments.push(match (argument.ty, wanted) {
                (
                    Ty::AccelerationStructure { vertex_return: false },
                    Ty::AccelerationStructure { vertex_return: true },
                ) => self.refuse(errors::needs_vertex_return(argument.span, "acceleration_structure")),
                (Ty::AccelerationStructure { .. }, Ty::AccelerationStructure { .. }) => argument,
                _ => self.coerce(argument, wanted),
            });
        }
        let kind = self.builtin_node(builtin, &arguments);
        Some(self.node(kind, ty, arity.call))
    }

    /// A type of `rays.ts`, which a program with a `ray_query` has.
    pub fn ray_type(&mut self, name: &str) -> Ty<'a> {
        let declared = self.program.rays.and_then(|rays| self.program.member(rays, &name.into(), Space::Type));
        let symbol = declared.map_or(Symbol::Failed, |declared| self.declared(declared));
        self.type_of_symbol(symbol, None, Span::default())
    }
}
