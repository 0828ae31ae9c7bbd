//! Stands between swc's lexer and its parser.
//!
//! The parser recurses and backtracks without limit, so the guard ends the input early when a
//! program goes past ours. On the way it notes where each decorator stands.

use super::At;
use crate::limits;
use crate::source::Span;
use std::cell::RefCell;
use swc_common::BytePos;
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::Error;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, Lexer, SyntaxFlags};

/// More than the parser needs between two looks at the stack, and more than makes swc grow the stack itself.
const STACK_RESERVE: usize = 1 << 20;
/// Ordinary code is read less than twice; each nested arrow or `<` may double that.
const READS_PER_BYTE: usize = 8;

pub struct Watch(RefCell<State>);

struct State {
    /// For the top level and each open bracket: the current chain's tokens, and the longest's.
    chains: Vec<(u32, u32)>,
    /// The furthest token so far. After backtracking, earlier ones come again.
    last: Option<TokenAndSpan>,
    reads_left: usize,
    decorators: Vec<Span>,
    /// The bracket depth of the decorator being read.
    in_decorator: Option<usize>,
    excess: Option<(Span, String)>,
}

impl Watch {
    pub fn new(bytes: usize) -> Self {
        Self(RefCell::new(State {
            chains: vec![(0, 0)],
            last: None,
            reads_left: 100_000 + bytes * READS_PER_BYTE,
            decorators: Vec::new(),
            in_decorator: None,
            excess: None,
        }))
    }

    pub fn over<'a>(&'a self, lexer: Lexer<'a>) -> Guard<'a> {
        Guard { lexer, watch: self }
    }

    /// The limit that ended the input, if one did.
    pub fn excess(&self) -> Option<(Span, String)> {
        self.0.borrow_mut().excess.take()
    }

    /// The last token that was read.
    pub fn furthest(&self) -> Span {
        self.0.borrow().last.map(|last| last.span.at()).unwrap_or_default()
    }

    pub fn decorators(&self) -> Vec<Span> {
        std::mem::take(&mut self.0.borrow_mut().decorators)
    }
}

impl State {
    fn admit(&mut self, next: TokenAndSpan) -> Result<(), String> {
        self.reads_left = self.reads_left.checked_sub(1).ok_or("this is too ambiguous to parse")?;
        if self.reads_left.is_multiple_of(4) && stacker::remaining_stack().is_some_and(|bytes| bytes < STACK_RESERVE) {
            return Err("this is nested too deeply".into());
        }
        if self.last.is_some_and(|last| next.span.lo <= last.span.lo) {
            return Ok(());
        }
        let previous = self.last.replace(next).map_or(Token::Semi, |last| last.token);
        self.follow_decorator(previous, next);
        self.follow_chain(previous, next)
    }

    /// Extends the open decorator over `name`, `.name` and one list of arguments.
    fn follow_decorator(&mut self, previous: Token, next: TokenAndSpan) {
        if let (Some(depth), Some(span)) = (self.in_decorator, self.decorators.last_mut()) {
            let continues = self.chains.len() > depth
                || matches!(previous, Token::At | Token::Dot)
                || previous != Token::RParen && matches!(next.token, Token::Dot | Token::LParen);
            if continues {
                span.end = next.span.hi.0;
                return;
            }
        }
        self.in_decorator = (next.token == Token::At).then_some(self.chains.len());
        self.decorators.extend(self.in_decorator.map(|_| next.span.at()));
    }

    /// Bounds the depth of what the parser builds in a loop, such as `a + b + c + ...`.
    fn follow_chain(&mut self, previous: Token, next: TokenAndSpan) -> Result<(), String> {
        let closes = matches!(next.token, Token::RParen | Token::RBracket | Token::RBrace);
        let inner = self.chains.len() > 1 && closes;
        let inner = inner.then(|| self.chains.pop()).flatten().map_or(0, |(_, longest)| longest);
        let Some((current, longest)) = self.chains.last_mut() else { return Ok(()) };
        let is_operand = |token: Token| token.is_word() && !token.is_bin_op() && !is_joining_word(token);
        let ended = matches!(previous, Token::RParen | Token::RBracket | Token::RBrace | Token::Num)
            || matches!(previous, Token::PlusPlus | Token::MinusMinus)
            || is_operand(previous);
        let starts_afresh = matches!(previous, Token::Semi | Token::Comma) && next.token != Token::Else
            || ended && is_operand(next.token) && (next.had_line_break || previous == Token::RBrace);
        *current = if starts_afresh { inner } else { (*current).max(inner) } + 1;
        *longest = (*longest).max(*current);
        if *current > limits::CHAIN_TOKENS {
            return Err(format!("this chain is longer than {} tokens", limits::CHAIN_TOKENS));
        }
        if matches!(next.token, Token::LParen | Token::LBracket | Token::LBrace | Token::TemplateHead) {
            self.chains.push((0, 0));
        }
        match self.chains.len() > limits::BRACKETS + 1 {
            true => Err(format!("more than {} brackets are open here", limits::BRACKETS)),
            false => Ok(()),
        }
    }
}

fn is_joining_word(token: Token) -> bool {
    matches!(token, Token::Else | Token::As | Token::Satisfies | Token::In | Token::InstanceOf)
}

#[derive(Clone)]
pub struct Guard<'a> {
    lexer: Lexer<'a>,
    watch: &'a Watch,
}

impl Guard<'_> {
    fn pass(&mut self, next: TokenAndSpan) -> TokenAndSpan {
        let state = &mut *self.watch.0.borrow_mut();
        if state.excess.is_none() {
            state.excess = state.admit(next).err().map(|excess| (next.span.at(), excess));
        }
        match state.excess {
            None => next,
            Some(_) => TokenAndSpan { token: Token::Eof, ..next },
        }
    }
}

macro_rules! forward {
    ($(fn $name:ident(&self $(, $argument:ident: $ty:ty)*) $(-> $result:ty)?;)*) => {
        $(fn $name(&self $(, $argument: $ty)*) $(-> $result)? { self.lexer.$name($($argument),*) })*
    };
    ($(fn $name:ident(&mut self $(, $argument:ident: $ty:ty)*) $(-> $result:ty)?;)*) => {
        $(fn $name(&mut self $(, $argument: $ty)*) $(-> $result)? { self.lexer.$name($($argument),*) })*
    };
}

impl<'a> Tokens for Guard<'a> {
    type Checkpoint = <Lexer<'a> as Tokens>::Checkpoint;

    fn first_token(&mut self) -> TokenAndSpan {
        let token = self.lexer.first_token();
        self.pass(token)
    }

    fn next_token(&mut self) -> TokenAndSpan {
        let token = self.lexer.next_token();
        self.pass(token)
    }

    forward! {
        fn ctx(&self) -> Context;
        fn syntax(&self) -> SyntaxFlags;
        fn target(&self) -> EsVersion;
        fn checkpoint_save(&self) -> Self::Checkpoint;
        fn read_string(&self, span: swc_common::Span) -> &str;
        fn read_atom(&self, span: swc_common::Span) -> swc_atoms::Atom;
        fn start_pos(&self) -> BytePos;
        fn end_pos(&self) -> BytePos;
        fn has_errors(&self) -> bool;
        fn diagnostic_checkpoint_save(&self) -> (usize, usize);
        fn token_flags(&self) -> TokenFlags;
        fn clone_token_value(&self) -> Option<TokenValue>;
        fn get_token_value(&self) -> Option<&TokenValue>;
    }

    forward! {
        fn set_ctx(&mut self, ctx: Context);
        fn ctx_mut(&mut self) -> &mut Context;
        fn checkpoint_load(&mut self, checkpoint: Self::Checkpoint);
        fn try_load_lookahead(&mut self, checkpoint: Self::Checkpoint) -> bool;
        fn set_expr_allowed(&mut self, allow: bool);
        fn set_next_regexp(&mut self, start: Option<BytePos>);
        fn add_error(&mut self, error: Error);
        fn add_module_mode_error(&mut self, error: Error);
        fn take_errors(&mut self) -> Vec<Error>;
        fn diagnostic_checkpoint_load(&mut self, checkpoint: (usize, usize));
        fn take_script_module_errors(&mut self) -> Vec<Error>;
        fn update_token_flags(&mut self, update: impl FnOnce(&mut TokenFlags));
        fn take_token_value(&mut self) -> Option<TokenValue>;
        fn set_token_value(&mut self, value: Option<TokenValue>);
        fn scan_jsx_token(&mut self) -> TokenAndSpan;
        fn scan_jsx_open_el_terminal_token(&mut self) -> TokenAndSpan;
        fn rescan_jsx_open_el_terminal_token(&mut self, reset: BytePos) -> TokenAndSpan;
        fn rescan_jsx_token(&mut self, reset: BytePos) -> TokenAndSpan;
        fn rescan_type_gt(&mut self, span: swc_common::Span) -> TokenAndSpan;
        fn scan_jsx_identifier(&mut self, start: BytePos) -> TokenAndSpan;
        fn scan_jsx_attribute_value(&mut self) -> TokenAndSpan;
        fn rescan_template_token(&mut self, start: BytePos, back_tick: bool) -> TokenAndSpan;
    }
}
