//! The arguments of a call, handed out in order. A spread is expanded only when its turn comes, so
//! their number may not be known until then.

use crate::diagnostic::Diagnostic;
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::syntax::FunctionSyntax;
use crate::source::Span;
use swc_ecma_ast::{self as ast, Expr};

#[derive(Clone)]
pub enum Input<'a> {
    Written(&'a Expr),
    /// A receiver, an element of a spread, or a value that the compiler passes on.
    Ready(Typed<'a>),
    /// All that are left, for a rest parameter.
    Rest(Vec<Typed<'a>>, &'a [ast::ExprOrSpread], Span),
}

pub struct Inputs<'a> {
    /// What comes before `written`, the last first.
    ready: Vec<Typed<'a>>,
    written: &'a [ast::ExprOrSpread],
    /// How many of `written` are spreads.
    spreads: usize,
    taken: usize,
    /// Whether a spread was a mistake, so that it may stand for any number.
    has_failed: bool,
    /// The position of the rest parameter, and the call.
    rest: Option<(usize, Span)>,
}

/// How many arguments a callee takes.
#[derive(Clone, Copy)]
pub struct Arity<'n> {
    pub name: &'n str,
    pub least: usize,
    pub most: usize,
    pub call: Span,
    /// Adds to the error for any other number.
    pub explain: &'n dyn Fn(Diagnostic) -> Diagnostic,
}

/// The call has the wrong number of arguments, and that has been reported.
pub struct WrongCount;

impl<'n> Arity<'n> {
    pub fn new(name: &'n str, least: usize, most: usize, call: Span) -> Self {
        Self { name, least, most, call, explain: &|error| error }
    }
}

impl<'a> Inputs<'a> {
    pub fn written(written: &'a [ast::ExprOrSpread]) -> Self {
        let spreads = written.iter().filter(|argument| argument.spread.is_some()).count();
        Self { ready: Vec::new(), written, spreads, taken: 0, has_failed: false, rest: None }
    }

    pub fn ready(values: impl IntoIterator<Item = Typed<'a>, IntoIter: DoubleEndedIterator>) -> Self {
        Self::written(&[]).after(values)
    }

    /// These inputs, with `values` before them. All are then handed out from the start.
    pub fn after(mut self, values: impl IntoIterator<Item = Typed<'a>, IntoIter: DoubleEndedIterator>) -> Self {
        self.ready.extend(values.into_iter().rev());
        self.has_failed |= self.ready.iter().any(|value| value.ty.is_error());
        Self { taken: 0, ..self }
    }

    /// These inputs, for a call at `call` of `function`, which may have a rest parameter.
    pub fn for_function(self, function: &FunctionSyntax, call: Span) -> Self {
        Self { rest: function.rest().map(|position| (position, call)), ..self }
    }

    /// How many there are in all, once that is known.
    pub fn count(&self) -> Option<usize> {
        let least = self.taken + self.ready.len() + self.written.len();
        match self.rest {
            Some((position, _)) if least > position => Some(position + 1),
            _ => (self.spreads == 0).then_some(least),
        }
    }

    /// The coming expressions whose positions are known, with those positions.
    pub fn upcoming(&self) -> impl Iterator<Item = (usize, &'a Expr)> + use<'a> {
        let plain = self.written.iter().take_while(|argument| argument.spread.is_none());
        (self.taken + self.ready.len()..).zip(plain.map(|argument| &*argument.expr))
    }
}

impl<'a> Checker<'a, '_> {
    /// Expands the next input, if that is a spread.
    pub fn expand_spread(&mut self, inputs: &mut Inputs<'a>) {
        if let [ast::ExprOrSpread { spread: Some(_), expr }, rest @ ..] = inputs.written
            && inputs.ready.is_empty()
        {
            inputs.ready.extend(self.spread(expr, Hint::None).into_iter().rev());
            inputs.has_failed |= inputs.ready.iter().any(|element| element.ty.is_error());
            (inputs.written, inputs.spreads) = (rest, inputs.spreads - 1);
        }
    }

    /// The next input, whatever their number.
    pub fn take_input(&mut self, inputs: &mut Inputs<'a>) -> Option<Input<'a>> {
        self.expand_spread(inputs);
        if let Some((position, call)) = inputs.rest
            && inputs.taken == position
            && inputs.count() > Some(position)
        {
            (inputs.taken, inputs.spreads) = (position + 1, 0);
            return Some(Input::Rest(
                inputs.ready.drain(..).rev().collect(),
                std::mem::take(&mut inputs.written),
                call,
            ));
        }
        let input = match inputs.ready.pop() {
            Some(ready) => Input::Ready(ready),
            None => Input::Written(&inputs.written.split_off_first()?.expr),
        };
        inputs.taken += 1;
        Some(input)
    }

    /// Refuses a wrong number of inputs, as soon as their number is known.
    pub fn check_count(&mut self, inputs: &mut Inputs<'a>, arity: Arity) -> Result<(), WrongCount> {
        self.expand_spread(inputs);
        // With one too many already, the rest matter only for the count.
        while inputs.taken >= arity.most && inputs.count().is_none() && !inputs.has_failed {
            self.take_input(inputs);
        }
        match inputs.count() {
            _ if inputs.has_failed => Err(WrongCount),
            Some(count) if !(arity.least..=arity.most).contains(&count) => {
                let Arity { name, least, most, call, explain } = arity;
                self.report(explain(errors::wrong_argument_count(call, name, least, most, count)));
                Err(WrongCount)
            }
            _ => Ok(()),
        }
    }

    /// The next input and its position, which is below `arity.most`.
    pub fn next_input(
        &mut self,
        inputs: &mut Inputs<'a>,
        arity: Arity,
    ) -> Result<Option<(usize, Input<'a>)>, WrongCount> {
        self.check_count(inputs, arity)?;
        Ok(self.take_input(inputs).map(|input| (inputs.taken - 1, input)))
    }

    pub fn input_value(&mut self, input: Input<'a>, hint: Hint<'a>) -> Typed<'a> {
        match input {
            Input::Written(expr) => self.value(expr, hint),
            Input::Ready(typed) => typed,
            Input::Rest(ready, written, call) => {
                let parts = self.elements(ready, &written.iter().collect::<Vec<_>>(), hint.ty());
                self.list_of(parts, hint.ty(), false, Span::new(call.end - 1, call.end))
            }
        }
    }
}
