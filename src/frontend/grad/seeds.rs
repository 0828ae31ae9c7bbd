//! Writes the function that stands for one `grad`: it gives `x` its first partners, and gathers the derivatives.

use super::activity::Activity;
use super::{Differentiator, Site};
use crate::frontend::ids::InstanceId;
use crate::frontend::tree::{Builder, Kind};
use crate::frontend::types::{F32, Length, Ty, Types};

/// One call carries this many directions, and computes the values once for them all.
const DIRECTIONS_AT_ONCE: usize = 4;

/// The way to each `f32` in a `ty`.
fn paths<'a>(types: &Types<'a>, ty: Ty<'a>) -> Vec<Vec<u32>> {
    let count = match (ty, ty.indexed()) {
        (Ty::Struct(id), _) => types.structs[id].fields.len() as u32,
        (_, Some((_, Length::Fixed(count)))) => count,
        _ => return vec![Vec::new()],
    };
    let through = |index: u32| {
        paths(types, types.part(ty, index as usize)).into_iter().map(move |rest| [vec![index], rest].concat())
    };
    (0..count).flat_map(through).collect()
}

impl Differentiator<'_, '_> {
    /// A function with the inputs of the callee of `site`, which gives what that `grad` does.
    pub fn gatherer(&mut self, site: &Site) -> InstanceId {
        let code = &Builder::new(self.checked, site.span);
        let checked = self.checked.borrow();
        let (primal, caller) = (&checked.instances[site.callee], &checked.instances[site.caller].body);
        let (parameters, captures, effects) = (primal.parameters.clone(), primal.captures.clone(), primal.effects);
        let (x, direction, value_ty) = (parameters[0], parameters.get(1).copied(), primal.result.unwrap_or(F32));
        let (x_ty, ty) = (checked.vars[x].ty, checked.types[caller[site.node].ty]);
        let is_gradient = direction.is_none() && x_ty != F32;
        let paths = if is_gradient { paths(&checked.types, x_ty) } else { vec![Vec::new()] };
        let mut variant = (site.callee, vec![Activity::new(); captures.len() + parameters.len()]);
        variant.1[captures.len()].extend(0..self.analyses.leaf_count(&checked, x_ty));
        let analysis = self.analyses.of(&checked, &variant);
        drop(checked);

        let result = code.mutable("derivative", ty);
        let mut statements = vec![code.statement(Kind::Let(result, None))];
        for paths in paths.chunks(DIRECTIONS_AT_ONCE) {
            let callee = self.derivative(&variant, paths.len());
            if analysis.result.is_empty() {
                break;
            }
            let (mut arguments, mut results) = (vec![code.get(x)], Vec::new());
            for path in paths {
                let (seed, slope) = (code.mutable("seed", x_ty), code.mutable("slope", value_ty));
                statements.extend([seed, slope].map(|var| code.statement(Kind::Let(var, None))));
                let start = direction.map_or_else(|| code.filled(F32, 1.), |direction| code.get(direction));
                statements.push(code.assign(code.within(code.local(seed), path), start));
                arguments.push(code.get(seed));
                results.push(slope);
            }
            arguments.extend(direction.map(|direction| code.get(direction)));
            statements.push(code.call(callee, arguments.into_iter().chain(results.iter().map(|var| code.local(*var)))));
            let gather =
                |(path, slope): (&Vec<_>, _)| code.assign(code.within(code.local(result), path), code.get(slope));
            statements.extend(paths.iter().zip(results).map(gather));
        }
        statements.push(code.exit(Some(code.get(result))));
        let id = code.finish("grad".into(), parameters, ty, statements);
        let own = &mut self.checked.borrow_mut().instances[id];
        (own.captures, own.effects) = (captures, effects);
        id
    }
}
