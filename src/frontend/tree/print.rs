//! A body as indented text, for snapshots and for debugging.

use super::{Checked, Instance, Kind};
use crate::frontend::constant::Const;
use crate::frontend::ids::{Id, NodeId};
use crate::frontend::types::Ty;
use std::fmt::Write;

pub fn instance<'a>(checked: &Checked<'a>, instance: &Instance<'a>) -> String {
    let inputs: Vec<_> = instance.inputs().map(|var| checked.vars[var].name.as_str()).collect();
    let mut printer = Printer { checked, instance, pins: Vec::new(), text: String::new() };
    printer.text = format!("{}({})\n", instance.name, inputs.join(", "));
    instance.body.for_each_child(instance.body.root, |statement| printer.node(statement, 1));
    printer.text
}

struct Printer<'p, 'a> {
    checked: &'p Checked<'a>,
    instance: &'p Instance<'a>,
    /// In order, so that their numbers do not depend on the nodes that the checker dropped.
    pins: Vec<NodeId>,
    text: String,
}

fn constant(value: &Const) -> String {
    match value {
        Const::Number(number) => number.to_string(),
        Const::List(parts) => format!("[{}]", parts.iter().map(constant).collect::<Vec<_>>().join(", ")),
        Const::Long(value) => value.to_string(),
        Const::Zero => "zeros".into(),
    }
}

impl Printer<'_, '_> {
    fn node(&mut self, id: NodeId, depth: usize) {
        let (body, types) = (&self.instance.body, &self.checked.types);
        let head = body.constant(id).map_or_else(|| self.head(id), constant);
        let ty = Some(types[body[id].ty]).filter(|ty| *ty != Ty::Void).map(|ty| format!(": {}", types.show(ty)));
        _ = writeln!(self.text, "{}{head}{}", "  ".repeat(depth), ty.unwrap_or_default());
        if body.constant(id).is_none() {
            body.for_each_child(id, |child| self.node(child, depth + 1));
        }
    }

    fn head(&mut self, id: NodeId) -> String {
        let checked = self.checked;
        let name = |var| &checked.vars[var].name;
        match self.instance.body[id].kind {
            Kind::Local(var) => format!("Local {}", name(var)),
            Kind::Global(global) => format!("Global {}", checked.globals[global].name),
            Kind::Part(_, index) => format!("Part {index}"),
            Kind::Lanes(_, swizzle) => format!("Lanes {:?}", swizzle.lanes()),
            Kind::Pin(_) => {
                self.pins.push(id);
                format!("Pin #{}", self.pins.len())
            }
            Kind::Pinned(pin) => {
                let number = self.pins.iter().position(|known| *known == pin).expect("a pin runs before its uses");
                format!("Pinned #{}", number + 1)
            }
            Kind::IsNot(_, absence) => format!("IsNot {}", checked.types.show(Ty::Absent(absence))),
            Kind::Unary(op, _) => format!("Unary {op:?}"),
            Kind::Binary(op, ..) => format!("Binary {op:?}"),
            Kind::Field(index, _) => format!("Field {index}"),
            Kind::Builtin(builtin, _) => format!("Builtin {}", builtin.name),
            Kind::Call(callee, ..) => format!("Call {}", checked.instances[callee].name),
            Kind::Helper(helper, _) => format!("Helper {}", helper.name()),
            Kind::Checked(_, check) => format!("Checked {check:?}"),
            Kind::Let(var, _) => format!("Let {}", name(var)),
            Kind::Alias(var, _) => format!("Alias {}", name(var)),
            Kind::Detach(var) => format!("Detach {}", name(var)),
            Kind::Switch(label, ..) => format!("Switch @{}", label.index()),
            Kind::Clause { falls_through, .. } => format!("Clause{}", if falls_through { ", open" } else { "" }),
            Kind::Loop(each) if each.tests_last => format!("Loop @{}, testing last", each.label.index()),
            Kind::Loop(each) => format!("Loop @{}", each.label.index()),
            Kind::Labeled(label, _) => format!("Labeled @{}", label.index()),
            Kind::Break(label) => format!("Break @{}", label.index()),
            Kind::Continue(label) => format!("Continue @{}", label.index()),
            Kind::Index(..) => "Index".into(),
            Kind::Narrowed(_) => "Narrowed".into(),
            Kind::Literal => "Literal".into(),
            Kind::Nothing => "Nothing".into(),
            Kind::Read(_) => "Read".into(),
            Kind::Length(_) => "Length".into(),
            Kind::Cast(_) => "Cast".into(),
            Kind::Convert(_) => "Convert".into(),
            Kind::Compose(_) => "Compose".into(),
            Kind::Fill(_) => "Fill".into(),
            Kind::Object(_) => "Object".into(),
            Kind::ShallowCopy(_) => "ShallowCopy".into(),
            Kind::DeepCopy(_) => "DeepCopy".into(),
            Kind::ValueCopy(_) => "ValueCopy".into(),
            Kind::Select(..) => "Select".into(),
            Kind::Assign(..) => "Assign".into(),
            Kind::Block(_) => "Block".into(),
            Kind::If(..) => "If".into(),
            Kind::Return(_) => "Return".into(),
            Kind::Discard => "Discard".into(),
            Kind::Error => "Error".into(),
        }
    }
}
