//! Decides what is checked: all of the compiled file, and whatever that reaches.

use super::classes::MemberKind;
use super::function::MemberRole;
use crate::budget::Cost;
use crate::frontend::builtins::Helper;
use crate::frontend::check::Checker;
use crate::frontend::check::call::instance::{InstanceKey, This};
use crate::frontend::check::interface::ports::Ports;
use crate::frontend::check::scope::Symbol;
use crate::frontend::errors;
use crate::frontend::ids::{ClassId, FunctionId, Id, InstanceId};
use crate::frontend::numbers;
use crate::frontend::resolve::{BuiltIn, Declared, Item, ItemKind};
use crate::frontend::tree::GlobalKind;
use crate::frontend::types::{Callable, Plain, Signature, Site, Ty};
use crate::frontend::wgsl::Keyword;
use crate::limits;
use indexmap::IndexMap;
use petgraph::visit::{Dfs, EdgeFiltered};
use rustc_hash::FxBuildHasher;
use swc_atoms::Atom;

impl<'a> Checker<'a, '_> {
    pub fn check_program(&mut self) {
        let program = self.program;
        let root = program.root;
        program.failed_stars().for_each(|failure| self.report_failure(failure));
        // Each item to check, with the name under which the module keeps it, if it does.
        let own = program.items.iter().filter(|(_, item)| root.span.contains(item.span.start));
        let mut items: IndexMap<_, Option<Atom>, FxBuildHasher> =
            own.map(|(id, item)| (id, item.exported.then(|| self.full_name(item)))).collect();
        for (scope, (space, name)) in
            [root.scope, root.exports].into_iter().flat_map(|scope| program.names(scope).map(move |name| (scope, name)))
        {
            match program.member(scope, name, space) {
                Some(Declared::Item(item)) if scope == root.exports => {
                    let name = if name == "default" { &program.items[item].name } else { name };
                    items.entry(item).or_default().get_or_insert(name.clone());
                }
                Some(Declared::Failed(failure)) => self.report_failure(failure),
                _ => {}
            }
        }
        let ports: Vec<_> =
            items.into_iter().filter_map(|(item, export)| self.check_item(&program.items[item], export)).collect();
        self.check_uncalled_functions();
        self.refuse_excess();
        self.bind_interfaces(ports);
        self.assign_slots();
        self.check_defines();
        self.check_assertions();
        self.apply_diagnostic_directives();
        if !self.exhausted {
            self.refuse_unclaimed_decorators();
            self.refuse_hidden_spreads();
            self.check_unchecked_names();
        }
        self.gather_reports();
        self.refuse_startup_writes();
        self.hold_plain_numbers();
    }

    /// Refuses more entries or globals than the later stages can take.
    fn refuse_excess(&mut self) {
        let globals = self.out.globals.iter().map(|(_, global)| global);
        let global = globals.filter(|global| !matches!(global.kind, GlobalKind::Constant(_))).nth(limits::GLOBALS);
        let error = match (self.out.entries.get(limits::ENTRIES), global) {
            (Some(entry), _) => errors::too_many_entries(entry.span),
            (_, Some(global)) => errors::too_many_globals(global.span),
            _ => return,
        };
        self.report_lasting(error);
    }

    pub fn full_name(&self, item: &Item<'a>) -> Atom {
        match self.prefix(item.scope) {
            "" => item.name.clone(),
            prefix => [prefix, &item.name].concat().into(),
        }
    }

    pub fn is_exported(&self, item: &Item<'a>) -> bool {
        let exports = self.program.root.exports;
        let names = self.program.names(exports).take_while(|_| self.spend(1, Cost::Item));
        let mut exported = names.filter_map(|(space, name)| self.program.member(exports, name, space));
        exported.any(|found| matches!(found, Declared::Item(id) if std::ptr::eq(&self.program.items[id], item)))
    }

    fn check_item(&mut self, item: &'a Item<'a>, export: Option<Atom>) -> Option<Ports<'a>> {
        if matches!(item.kind, ItemKind::Interface(_) | ItemKind::Alias(_) | ItemKind::Snapshot(_)) {
            return None;
        }
        // naga has checked these.
        if let ItemKind::Wgsl(file, index) = item.kind
            && matches!(file.wgsl.outline[index].keyword, Keyword::Alias | Keyword::Const | Keyword::Struct)
        {
            return None;
        }
        self.frame.scope = item.scope;
        match self.item_value(item, item.span) {
            Symbol::Entry(entry) => return self.check_entry(entry),
            Symbol::Function(Callable::Declared(function), through)
                if let Some(name) = &export
                    && let Some(parameters) = self.kernel_parameters(function, through) =>
            {
                self.check_kernel(function, name.clone(), parameters, through.map(|signature| signature.result));
            }
            Symbol::Function(Callable::Declared(function), through) => {
                if let Some((_, span)) = self.functions[function].workgroup_size {
                    self.report_lasting(errors::workgroup_size_outside_kernel(span));
                }
                let instance = self.check_root(function, This::None, through);
                if let Some((instance, name)) = instance.zip(export).filter(|(id, _)| !self.passes_held_handles(*id)) {
                    let parameters = self.out.instances[instance].parameters.iter().map(|var| self.out.vars[*var].ty);
                    let own = self.for_host(InstanceKey::new(function, This::None, parameters.collect()), instance);
                    self.note_call(own, item.span, true);
                    self.out.exports.push((own, name));
                }
            }
            Symbol::Class(class) if !self.classes[class].is_mixin => self.check_class(class, export.is_some()),
            _ => {}
        }
        None
    }

    fn check_root(
        &mut self,
        function: FunctionId,
        this: This,
        through: Option<&'a Signature<'a>>,
    ) -> Option<InstanceId> {
        let instance = self.check_alone(function, this, through)?;
        Some(*self.out.roots.push_mut(instance))
    }

    /// Whether it takes or gives a struct with a texture in it. Only a call can say which texture that is.
    fn passes_held_handles(&self, id: InstanceId) -> bool {
        let instance = &self.out.instances[id];
        let mut types = instance.parameters.iter().map(|var| self.out.vars[*var].ty).chain(instance.result);
        types.any(|ty| !ty.is_handle() && self.out.types.measure(ty).holds.handle)
    }

    /// The instance that the host calls. Its plain result has a site, since the host must know its type,
    /// and that type must not bind the program's own calls.
    pub fn for_host(&mut self, key: InstanceKey<'a>, instance: InstanceId) -> InstanceId {
        let is_open = |result: &Ty<'a>| result.present().is_plain() && result.present().held() == result.present();
        let Some(result) = self.out.instances[instance].result.filter(is_open) else { return instance };
        let span = self.functions[key.function].span;
        let result = Some(self.out.types.optional(Ty::Plain(Plain::Shared(Site(span, 0))), result.absence()));
        self.instantiate(InstanceKey { result, ..key }, span).unwrap_or(instance)
    }

    /// Runs the stage `numbers`, and makes an instance of each helper that the trees then use.
    fn hold_plain_numbers(&mut self) {
        // An editor shows the types as the author thinks of them.
        if self.needs_retry && !self.exhausted || self.member_uses.is_some() {
            return;
        }
        numbers::resolve(&mut self.out, self.request.sources, &mut self.lasting);
        self.has_resolved_numbers = true;
        if self.out.types.interned().any(Ty::is_double) {
            self.out.helpers.extend(Helper::OF_DOUBLES.map(|name| (Helper::Double(name), Default::default())));
        }
        for index in 0..self.out.helpers.len() {
            let Some((&helper, _)) = self.out.helpers.get_index(index) else { break };
            let file = if let Helper::Double(_) = helper { BuiltIn::Doubles } else { BuiltIn::Helpers };
            let function = self.built_in_function(file, helper.name());
            if let Some(instance) = function.and_then(|function| self.check_alone(function, This::None, None)) {
                self.out.helpers[index] = instance;
            }
        }
        self.gather_reports();
    }

    fn check_class(&mut self, class: ClassId, is_exported: bool) {
        let ty = self.classes[class].type_parameters.is_empty().then(|| self.class_type(class, Vec::new()));
        let object = if let Some(Ty::Struct(id)) = ty { Some(id) } else { None };
        if let Some(id) = object {
            self.check_implements(class, Ty::Struct(id));
            let holds = self.out.types.measure(Ty::Struct(id)).holds;
            self.out.exported_types.extend(
                (is_exported
                    && !self.out.types.structs[id].fields.is_empty()
                    && !holds.misplaced_array
                    && !holds.handle)
                    .then_some(Ty::Struct(id)),
            );
            if let Some(constructor) = self.constructor(id) {
                self.check_root(
                    constructor,
                    if holds.pins_to_memory() { This::Object(id) } else { This::New(id) },
                    None,
                );
            }
        }
        for ((name, is_static), member) in self.own_members(class) {
            let Some(this) = (if is_static { Some(This::Class(class)) } else { object.map(This::Object) }) else {
                continue;
            };
            match &member.kind {
                MemberKind::Field(_) if is_static => _ = self.static_field(class, &name),
                MemberKind::Method(syntax) | MemberKind::FunctionField(syntax, None) => {
                    let function = self.member_function(class, this, &name, member.span, syntax, MemberRole::Method);
                    self.check_root(function, this, None);
                }
                MemberKind::Accessor(_) => {
                    for (function, through) in self.accessor_halves(class, this, &name).into_iter().flatten() {
                        self.check_root(function, this, through);
                    }
                }
                _ => {}
            }
        }
    }

    /// Collects the mistakes of the instances that the final attempt at each function still calls.
    fn gather_reports(&mut self) {
        let outside = InstanceId::OUTSIDE;
        self.lasting.0.append(&mut self.frame.notes.report.0);
        for (callee, call) in std::mem::take(&mut self.frame.calls) {
            self.out.calls.add_edge(outside.node(), callee.node(), call);
        }
        let calls = EdgeFiltered::from_fn(&self.out.calls, |call| !call.weight().dropped);
        let mut walk = Dfs::empty(&calls);
        let (entries, exports) =
            (self.out.entries.iter().map(|entry| entry.instance), self.out.exports.iter().map(|(export, _)| *export));
        let kernels = self.out.kernels.iter().map(|kernel| kernel.instance);
        walk.stack.extend(entries.chain(exports).chain(kernels).map(InstanceId::node));
        while let Some(node) = walk.next(&calls) {
            self.lasting.0.extend(self.notes[InstanceId::of_node(node)].if_emitted.take().map(|error| *error));
        }
        if self.program.has_variants {
            // What an initializer calls runs too, when compiling.
            walk.stack.push(outside.node());
            while walk.next(&calls).is_some() {}
            self.excuse_idle_functions(&walk.discovered.ones().map(InstanceId::new).collect());
        }
        for instance in self.out.live_instances() {
            self.lasting.0.append(&mut self.notes[instance].report.0);
        }
    }
}
