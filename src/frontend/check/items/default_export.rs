//! `export default name`, which exports the value that a variable has as its file loads.

use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::errors;
use crate::frontend::syntax::At;
use crate::frontend::tree::{Global, GlobalKind};
use swc_ecma_ast as ast;

impl<'a> Checker<'a, '_> {
    /// That is its first value, since `startup` refuses whatever could write it earlier.
    pub fn default_snapshot(&mut self, variable: &ast::Ident) -> Symbol<'a> {
        let symbol = self.lookup(variable).unwrap_or(Symbol::Failed);
        let Symbol::Global(id) = symbol else { return symbol };
        let Global { name, ty, kind: GlobalKind::Private(start), formula: None, .. } = &self.out.globals[id] else {
            return symbol;
        };
        if ty.is_object() {
            return self.refuse_variable(errors::default_export_of_object_variable(variable.at(), &variable.sym));
        }
        self.add_global(format!("{name}_default"), variable.at(), *ty, GlobalKind::Constant(start.clone()))
    }
}
