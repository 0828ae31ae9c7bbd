//! Ray queries. naga's structs for them have a layout that no other may, so each is copied to or from one of ours.

use super::FunctionLowerer;
use super::place::{Place, Value};
use crate::frontend::builtins::RayOp;
use crate::frontend::ids::NodeId;
use crate::frontend::types::Ty;
use naga::{Expression, RayQueryFunction, Statement};

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn new_ray_query(&mut self, name: &str, ty: Ty<'a>) -> Place<'a> {
        let place = self.temporary(name, ty);
        if self.code.loops > 0 {
            let query = self.access(&place);
            self.code.push(Statement::RayQuery { query, fun: RayQueryFunction::Begin });
        }
        place
    }

    fn field_count(&self, ty: Ty<'a>) -> usize {
        if let Ty::Struct(id) = ty { self.checked.types.structs[id].fields.len() } else { 0 }
    }

    pub fn ray_query(&mut self, op: RayOp, arguments: &[NodeId], ty: Ty<'a>) -> Place<'a> {
        let query = self.place(arguments[0]);
        let query = self.access(&query);
        let values: Vec<_> = arguments[1..].iter().map(|argument| self.value(*argument)).collect();
        let mut result = Place::nothing(ty);
        let fun = match (op, &values[..]) {
            (RayOp::Initialize, [scene, _]) if self.is_no_handle(scene.expr, scene.ty) => return result,
            (RayOp::Initialize, [scene, ray]) => {
                let components = self.members(ray.expr, self.field_count(ray.ty));
                let ty = self.module.module.generate_ray_desc_type();
                let descriptor =
                    self.code.emit(Expression::Compose { ty, components: components.clone() }, &components);
                RayQueryFunction::Initialize { acceleration_structure: scene.expr, descriptor }
            }
            (RayOp::Proceed, []) => {
                let proceeds = self.code.unemitted(Expression::RayQueryProceedResult);
                result = Value::new(proceeds, ty).into();
                RayQueryFunction::Proceed { result: proceeds }
            }
            (RayOp::Generate, [distance]) => RayQueryFunction::GenerateIntersection { hit_t: distance.expr },
            (RayOp::Confirm, []) => RayQueryFunction::ConfirmIntersection,
            (RayOp::Terminate, []) => RayQueryFunction::Terminate,
            (RayOp::Intersection { committed }, []) => {
                self.module.module.generate_ray_intersection_type();
                let hit = self.code.emit(Expression::RayQueryGetIntersection { query, committed }, &[]);
                // A writer would otherwise ask the query again at each field.
                self.code.name(hit, "intersection");
                let fields = self.members(hit, self.field_count(ty));
                return self.compose(ty, fields).into();
            }
            (RayOp::Positions { committed }, []) => {
                self.module.module.generate_vertex_return_type();
                let corners = self.code.emit(Expression::RayQueryVertexPositions { query, committed }, &[]);
                self.code.name(corners, "corners");
                return Value::new(corners, ty).into();
            }
            _ => return self.impossible("a ray query has arguments that its row does not allow").into(),
        };
        self.code.push(Statement::RayQuery { query, fun });
        result
    }
}
