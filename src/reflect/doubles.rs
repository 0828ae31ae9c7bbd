//! Finds the doubles in a module, which holds them as words.
//!
//! An `f64` is a `vec2<u32>` with that name. Its vectors and matrices are structs, of lanes and of columns.

use super::{Scalar, Type};
use crate::Shader;
use crate::frontend::lower::StructForm;
use naga::{Handle, TypeInner};

impl Shader {
    pub(crate) fn is_double(&self, ty: Handle<naga::Type>) -> bool {
        let ty = &self.module.types[ty];
        matches!(ty.inner, TypeInner::Vector { .. }) && ty.name.as_deref() == Some("f64")
    }

    /// The scalar, vector or matrix of `f64` that `ty` stands for, if any.
    pub(super) fn doubles(&self, ty: Handle<naga::Type>) -> Option<Type> {
        let scalar = Scalar::F64;
        let TypeInner::Struct { members, .. } = &self.module.types[ty].inner else {
            return self.is_double(ty).then_some(Type::Scalar { scalar });
        };
        self.origins.structs.get(&ty).filter(|origin| origin.form == StructForm::Doubles)?;
        let parts: Vec<_> = members.iter().filter(|member| member.name.is_some()).collect();
        let (length, second) = (parts.len() as u32, parts.get(1)?);
        Some(match self.is_double(second.ty) {
            true => Type::Vector { scalar, length },
            false => Type::Matrix { scalar, columns: length, rows: length, stride: second.offset },
        })
    }
}
