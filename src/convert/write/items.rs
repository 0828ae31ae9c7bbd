//! The declarations of a module, and their order.

use super::Writer;
use super::comments::Lines;
use super::types::{generic, options, quoted};
use crate::convert::layout::{Doc, Expr as Ts, assignment, bracketed, docs, hugging};
use crate::convert::meaning::Ty;
use crate::convert::syntax::{
    Attribute, Attributes, Expr, ExprKind, Field, File, Function, Item, ItemKind, Keyword, Name, SymbolId, Variable,
};
use crate::stack::with_stack;
use std::collections::HashMap;

const RULES: [&str; 2] = ["derivative_uniformity", "subgroup_uniformity"];

impl<'a> Writer<'_, 'a> {
    /// The directive for WGSL's `diagnostic(...)`, if it is about a rule that we have and that the file keeps.
    fn directive(&self, words: &[Expr]) -> Option<Doc> {
        let (severity, rule) = (words.first()?.word(), words.get(1)?.word());
        let is_broken = self.additions.directives.contains(&*format!("diagnostic(off, {rule})"));
        (RULES.contains(&rule) && !is_broken).then(|| format!("\"diagnostic({severity}, {rule})\";").into())
    }

    pub fn file(&mut self, file: &'a File<'a>) -> Doc {
        let is_library = file.items.iter().all(|item| item.stage().is_none());
        let (mut out, mut written) = (Lines::default(), Vec::new());
        for (index, item) in file.items.iter().enumerate() {
            let mut lines = Lines::default();
            self.comments.open(item.span.start, item.name().map_or(0, |name| name.span.start), &mut lines);
            // The comments above a blank line stay where they are, should the declaration move.
            let last_gap = lines.list.iter().rposition(|(is_spaced, _)| *is_spaced).unwrap_or(0);
            let own = lines.list.split_off(if lines.is_spaced { lines.list.len() } else { last_gap });
            let mut own = Lines { list: own, is_spaced: false };
            lines.is_spaced |= own.list.first_mut().is_some_and(|(is_spaced, _)| std::mem::take(is_spaced));

            let is_function = matches!(item.kind, ItemKind::Function(_));
            let next_name = || file.items[index + 1..].iter().find_map(Item::name).map_or(file.names.len(), |it| it.id);
            let locals = item.name().filter(|_| is_function).map_or(0..0, |name| name.id + 1..next_name());
            self.names.enter(locals, self.meaning);
            self.subject = item.name().map_or("", |name| name.text);
            let doc = self.item(item, is_library);
            self.names.leave(is_function);

            // Its helpers go above its comments.
            let mut helpers = std::mem::take(&mut self.prelude);
            helpers.append(own);
            if let Some(doc) = doc {
                let next = file.items.get(index + 1).map_or(u32::MAX, |next| next.span.start);
                helpers.push(docs![item.span, doc, self.comments.trailing(item.span.end, next)]);
            }
            written.push((lines, Some(helpers)));
        }

        let positions: HashMap<_, _> =
            file.items.iter().zip(0..).filter_map(|(it, at)| Some((it.name()?.id, at))).collect();
        for index in 0..written.len() {
            out.append(std::mem::take(&mut written[index].0));
            if index == 0 && !self.additions.directives.is_empty() {
                out.is_spaced = true;
                self.additions.directives.iter().for_each(|text| out.push(format!("\"{text}\";").into()));
                out.is_spaced = true;
            }
            self.place(index, file, &positions, &mut written, &mut out);
        }
        self.comments.above(u32::MAX, &mut out);
        if out.list.is_empty() { Doc::default() } else { docs![out.doc(), Doc::hard_line()] }
    }

    /// Adds an item after those that its value needs, since TypeScript runs them in order.
    fn place(
        &self,
        index: usize,
        file: &File,
        positions: &HashMap<SymbolId, usize>,
        written: &mut [(Lines, Option<Lines>)],
        out: &mut Lines,
    ) {
        let (Some(lines), item) = (written[index].1.take(), &file.items[index]) else { return };
        let needed = self.needs(item);
        let mut needed: Vec<_> = needed.iter().filter_map(|id| positions.get(id).copied()).collect();
        needed.sort_unstable();
        needed.into_iter().for_each(|other| with_stack(|| self.place(other, file, positions, written, out)));
        out.append(lines);
    }

    /// The declarations that must have run before `item` does.
    fn needs(&self, item: &Item) -> Vec<SymbolId> {
        let (mut attributes, mut open) = (vec![&item.attributes], Vec::new());
        match &item.kind {
            ItemKind::Variable(variable) => open.extend(variable.ty.iter().chain(&variable.value)),
            ItemKind::Assertion(value) | ItemKind::Alias(_, value) => open.push(value),
            ItemKind::Struct(_, fields) | ItemKind::Function(Function { parameters: fields, .. }) => {
                attributes.extend(fields.iter().map(|field| &field.attributes));
                open.extend(fields.iter().map(|field| &field.ty));
            }
            _ => {}
        }
        // The other attributes become types. Nothing in a type runs, but for a length that has become a constant.
        let runs = |own: &&Attribute| matches!(own.name, "align" | "size" | "workgroup_size" | "mesh" | "payload");
        open.extend(attributes.iter().flat_map(|list| &list.0).filter(runs).flat_map(|own| &own.arguments));
        let mut needed = Vec::new();
        while let Some(expr) = open.pop() {
            let named = match &expr.kind {
                // `new`, for a struct's zeros.
                ExprKind::Call(callee, arguments) if arguments.is_empty() => Some(&**callee),
                _ => Some(expr).filter(|_| self.meaning.symbol(expr).is_some_and(|own| own.variable.is_some())),
            };
            needed.extend(named.and_then(|named| self.meaning.facts[named.id].symbol));
            open.extend(expr.children().filter(|part| expr.word().is_empty() || self.meaning.symbol(part).is_none()));
        }
        needed
    }

    fn item(&mut self, item: &'a Item<'a>, is_library: bool) -> Option<Doc> {
        // A file with no entry is there for others to use.
        let discards = self.additions.exports.range(item.span.start..item.span.end).next().is_some();
        let export = (is_library || discards).then_some("export ");
        let doc = match &item.kind {
            ItemKind::Extension => return None,
            ItemKind::Diagnostic(words) => return self.directive(words),
            ItemKind::Assertion(condition) => docs![self.assertion(condition), ";"],
            ItemKind::Alias(name, target) if self.drops_alias(name.text, target) => return None,
            ItemKind::Alias(name, target) => {
                docs![export, "type ", self.names.of(name.id), " = ", self.ty(target), ";"]
            }
            ItemKind::Struct(name, fields) => docs![export, self.structure(*name, fields, item.span.end)],
            ItemKind::Variable(variable) => docs![export, self.global(variable, &item.attributes), ";"],
            ItemKind::Function(function) => match item.stage() {
                Some(stage) => self.entry(stage, function, &item.attributes),
                None => {
                    let (signature, body) = self.function(function, &item.attributes, None);
                    let export =
                        export.filter(|_| !function.parameters.iter().any(|it| self.is_for_shaders_only(&it.ty)));
                    docs![export, "function ", self.names.of(function.name.id), signature.group(), " ", body]
                }
            },
        };
        // The host still finds it under a name that TypeScript cannot declare.
        let is_hosted = item.stage().is_some()
            || matches!(&item.kind, ItemKind::Variable(own) if own.keyword == Keyword::Override || item.attributes.has("binding"));
        let renamed = item.name().filter(|name| is_hosted && self.names.of(name.id) != name.text);
        let alias = renamed.map(|name| format!("export {{ {} as {} }};", self.names.of(name.id), name.text));
        Some(docs![doc, alias.map(|alias| docs![Doc::hard_line(), alias])])
    }

    /// Whether a function with a parameter of this type cannot be called by the host.
    fn is_for_shaders_only(&self, ty: &Expr) -> bool {
        let is_opaque = matches!(self.meaning.ty(ty), Ty::Pointer(pointee) if **pointee == Ty::Other);
        is_opaque || ty.word().starts_with("texture_storage") || ty.word() == "binding_array"
    }

    /// An interface, or a class if it needs `new` or a decorator.
    fn structure(&mut self, name: Name, fields: &'a [Field<'a>], end: u32) -> Doc {
        let (mut lines, mut is_class) = (Lines::default(), false);
        for (index, field) in fields.iter().enumerate() {
            self.comments.open(field.span.start, field.name.span.start, &mut lines);
            self.subject = field.name.text;
            let mut line = vec![field.span.into()];
            for attribute in field.attributes.0.iter().filter(|attribute| matches!(attribute.name, "align" | "size")) {
                let arguments: Vec<_> = attribute.arguments.iter().map(|value| self.value(value).expr).collect();
                line.push(docs![&Ts::call(docs!["@", attribute.name], arguments), " "]);
                is_class = true;
            }
            if let Some(size) = self.additions.last_sizes.get(name.text)
                && index + 1 == fields.len()
                && !field.attributes.has("size")
            {
                line.push(format!("@size({size}) ").into());
                is_class = true;
            }
            line.push(docs![field.name.text, ": ", self.attributed_type(&field.attributes, &field.ty, true), ";"]);
            line.push(
                self.comments.trailing(field.span.end, fields.get(index + 1).map_or(end, |next| next.span.start)),
            );
            lines.push(Doc::concat(line));
        }
        self.comments.above(end, &mut lines);
        is_class |= matches!(self.meaning.symbols[name.id].ty, Ty::Struct(id) if self.meaning.structs[id].is_zeroed);
        docs![if is_class { "class " } else { "interface " }, self.names.of(name.id), " ", lines.braced()]
    }

    fn global(&mut self, variable: &'a Variable<'a>, attributes: &'a Attributes<'a>) -> Doc {
        let (name, symbol) = (self.names.of(variable.name.id), &self.meaning.symbols[variable.name.id]);
        let (space, access) = symbol.space();
        match (variable.keyword, space) {
            (Keyword::Const, _) => return self.declaration("const ", variable),
            (_, "private") => return self.declaration("let ", variable),
            _ => {}
        }
        let mut ty = match &variable.ty {
            Some(written) => self.ty(written),
            None => self.inferred_type(&symbol.ty),
        };
        if variable.keyword == Keyword::Override {
            let id = attributes.argument("id").map(|id| docs!["id: ", self.number_type(id)]);
            let members = id.into_iter().chain(variable.value.is_none().then(|| "required: true".into())).collect();
            let ty = generic("override", [ty].into_iter().chain(options(members)).collect());
            return match &variable.value {
                Some(value) => assignment(docs!["const ", name, ": ", ty, " ="], &self.value(value).expr),
                None => docs!["declare const ", name, ": ", ty],
            };
        }
        if !space.is_empty() {
            let access = (!matches!(access, "" | "read")).then(|| "\"read_write\"".into());
            ty = generic(space, [ty].into_iter().chain(access).collect());
        }
        for wrapper in ["volatile", "coherent", "binding", "group"] {
            if let Some(numbers) = attributes.arguments(wrapper) {
                ty = generic(wrapper, numbers.iter().map(|number| self.number_type(number)).chain([ty]).collect());
            }
        }
        docs![if matches!(space, "workgroup" | "task_payload") { "let " } else { "declare const " }, name, ": ", ty]
    }

    /// The parameters with the result, and the body.
    fn function(&mut self, function: &'a Function<'a>, attributes: &Attributes, stage: Option<&str>) -> (Doc, Doc) {
        let mut parameters = Vec::new();
        for (index, parameter) in function.parameters.iter().enumerate() {
            let (before, id) = (self.comments.leading(parameter.name.span.start), parameter.name.id);
            self.subject = parameter.name.text;
            let mut ty = self.attributed_type(&parameter.attributes, &parameter.ty, stage != Some("vertex"));
            // An object is the caller's anyway, unless it is assigned whole.
            if let Ty::Pointer(pointee) = self.meaning.ty(&parameter.ty)
                && (pointee.scalar().is_some() && !pointee.is_object() || self.copies.rebound.contains(&id))
            {
                ty = generic("inout", vec![ty]);
            }
            let after = match function.parameters.get(index + 1) {
                Some(next) => self.comments.trailing(parameter.span.end, next.span.start),
                None => self.comments.closing(parameter.span.end, function.close),
            };
            parameters.push(docs![before, parameter.span, self.names.of(id), ": ", ty, after]);
        }
        let result = function.result.as_ref().map(|(own, written)| {
            // These are what an entry's result is by default.
            let is_usual = match stage {
                Some("fragment") => own.argument("location").and_then(|it| self.meaning.whole(it)) == Some(0),
                _ => !own.has("invariant"),
            };
            docs![
                written.span,
                ": ",
                if is_usual { self.ty(written) } else { self.attributed_type(own, written, false) }
            ]
        });
        let mut body = Lines::default();
        let settings = attributes.0.iter().filter(|attribute| attribute.name == "diagnostic");
        settings.filter_map(|setting| self.directive(&setting.arguments)).for_each(|line| body.push(line));
        for (_, resource) in self.additions.mentions.iter().filter(|(entry, _)| entry == function.name.text) {
            body.push(docs!["_ = ", self.names.global(resource), ";"]);
        }
        self.labels.push(None);
        body.append(self.lines(&function.body));
        self.labels.pop();
        (docs![bracketed("(", parameters, ")"), result], body.braced())
    }

    fn entry(&mut self, stage: &str, function: &'a Function<'a>, attributes: &'a Attributes<'a>) -> Doc {
        // These stand outside the function, where its locals hide nothing.
        let callee = self.names.outside(stage);
        let size = attributes.arguments("workgroup_size");
        let size = size.map(|size| Ts::List(size.iter().map(|extent| self.value(extent).expr.into()).collect()));
        let mut members = Vec::new();
        for (option, attribute) in [("output", "mesh"), ("payload", "payload")] {
            members.extend(attributes.argument(attribute).map(|it| (option.to_owned(), self.value(it).expr.into())));
        }
        let test = attributes.argument("early_depth_test").map(|test| Ts::Done(quoted(test)).into());
        members.extend(test.map(|test| ("early_depth_test".to_owned(), test)));

        let (signature, body) = self.function(function, attributes, Some(stage));
        let arrow = |signature: Doc| docs![signature, " => ", body.clone()];
        let mut arguments: Vec<_> = size.iter().map(Doc::from).chain([arrow(signature.clone().group())]).collect();
        let arguments = match arguments.len() - 1 {
            _ if !members.is_empty() => {
                arguments.push((&Ts::Object(members)).into());
                bracketed("(", arguments, ")").group()
            }
            _ if signature.breaks => bracketed("(", arguments, ")").group(),
            last => hugging(arguments, last, arrow(signature.flattened())),
        };
        docs!["export const ", self.names.of(function.name.id), " = ", callee, arguments, ";"]
    }
}
