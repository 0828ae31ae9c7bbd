//! Stands between swc's lexer and its parser.
//!
//! The parser recurses and backtracks without limit, so the guard ends the input early when a
//! program goes past ours. On the way it notes where each decorator stands.

use super::At;
use super::chains::{Chains, Excess};
use crate::frontend::errors;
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

/// Why the input was ended early.
pub enum Halt {
    Limit(Excess),
    OutOfStack,
    /// A token holds what stands for bytes that were no text.
    Undecoded,
}

struct State {
    chains: Chains,
    /// The furthest token so far. After backtracking, earlier ones come again.
    last: TokenAndSpan,
    /// Where a token must start to be new.
    unread: u32,
    reads_left: usize,
    tokens_left: usize,
    /// The positions of the replacement characters still ahead, the nearest last.
    undecoded: Vec<u32>,
    decorators: Vec<Span>,
    /// The bracket depth of the decorator being read.
    in_decorator: Option<usize>,
    halt: Option<(Span, Halt)>,
}

impl Watch {
    /// For `text`, whose first byte has the position `start`.
    pub fn new(text: &str, start: u32, tokens_left: usize) -> Self {
        let damaged = if text.is_ascii() { "" } else { text };
        Self(RefCell::new(State {
            chains: Chains::default(),
            last: TokenAndSpan { token: Token::Semi, had_line_break: false, span: Default::default() },
            unread: 0,
            tokens_left,
            reads_left: 100_000 + text.len() * READS_PER_BYTE,
            undecoded: damaged.rmatch_indices(char::REPLACEMENT_CHARACTER).map(|(at, _)| start + at as u32).collect(),
            decorators: Vec::new(),
            in_decorator: None,
            halt: None,
        }))
    }

    pub fn over<'a>(&'a self, lexer: Lexer<'a>) -> Guard<'a> {
        Guard { lexer, watch: self }
    }

    /// What ended the input early, if anything did.
    pub fn halt(&self) -> Option<(Span, Halt)> {
        self.0.borrow_mut().halt.take()
    }

    /// The last token that was read.
    pub fn furthest(&self) -> Span {
        self.0.borrow().last.span.at()
    }

    pub fn tokens_left(&self) -> usize {
        self.0.borrow().tokens_left
    }

    pub fn decorators(&self) -> Vec<Span> {
        std::mem::take(&mut self.0.borrow_mut().decorators)
    }
}

impl State {
    fn admit(&mut self, next: TokenAndSpan) {
        self.reads_left = self.reads_left.saturating_sub(1);
        if self.reads_left.is_multiple_of(8) {
            self.check_effort(next);
        }
        if next.span.lo.0 < self.unread {
            return;
        }
        self.unread = next.span.lo.0 + 1;
        let previous = std::mem::replace(&mut self.last, next).token;
        self.tokens_left = self.tokens_left.saturating_sub(1);
        if self.tokens_left == 0 {
            self.exceed(next, errors::too_many_tokens);
        }
        if (next.span.hi.0 - next.span.lo.0) as usize > limits::NAME_BYTES
            && (next.token.is_word() || next.token == Token::Num)
        {
            let first = TokenAndSpan { span: next.span.with_hi(next.span.lo + BytePos(1)), ..next };
            self.exceed(first, errors::token_too_long);
        }
        // Those between two tokens lie in a comment.
        while let Some(position) = self.undecoded.pop_if(|position| *position < next.span.hi.0) {
            if position >= next.span.lo.0 {
                self.halt = Some((next.span.at(), Halt::Undecoded));
            }
        }
        if self.in_decorator.is_some() || next.token == Token::At {
            self.follow_decorator(previous, next);
        }
        if let Err(excess) = self.chains.follow(previous, next, self.in_decorator.is_some()) {
            self.halt = Some((next.span.at(), Halt::Limit(excess)));
        }
    }

    #[cold]
    fn exceed(&mut self, token: TokenAndSpan, excess: Excess) {
        self.halt = Some((token.span.at(), Halt::Limit(excess)));
    }

    fn check_effort(&mut self, next: TokenAndSpan) {
        if self.reads_left == 0 {
            self.exceed(next, errors::syntax_too_ambiguous);
        } else if stacker::remaining_stack().is_some_and(|bytes| bytes < STACK_RESERVE) {
            self.halt = Some((next.span.at(), Halt::OutOfStack));
        }
    }

    /// Extends the open decorator over `name`, `.name` and one list of arguments.
    fn follow_decorator(&mut self, previous: Token, next: TokenAndSpan) {
        if let (Some(depth), Some(span)) = (self.in_decorator, self.decorators.last_mut()) {
            let continues = self.chains.open_brackets() > depth
                || matches!(previous, Token::At | Token::Dot)
                || previous != Token::RParen && matches!(next.token, Token::Dot | Token::LParen);
            if continues {
                span.end = next.span.hi.0;
                return;
            }
        }
        self.in_decorator = (next.token == Token::At).then_some(self.chains.open_brackets());
        self.decorators.extend(self.in_decorator.map(|_| next.span.at()));
    }
}

#[derive(Clone)]
pub struct Guard<'a> {
    lexer: Lexer<'a>,
    watch: &'a Watch,
}

impl Guard<'_> {
    fn pass(&mut self, next: TokenAndSpan) -> TokenAndSpan {
        let state = &mut *self.watch.0.borrow_mut();
        if state.halt.is_none() {
            state.admit(next);
        }
        match state.halt {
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

    /// The `}` that was read last turns out to start the next piece of a template.
    fn rescan_template_token(&mut self, start: BytePos, back_tick: bool) -> TokenAndSpan {
        let (piece, state) = (self.lexer.rescan_template_token(start, back_tick), &mut *self.watch.0.borrow_mut());
        if state.last.token == Token::RBrace && state.last.span.lo >= start && state.last.span.hi <= piece.span.hi {
            state.last = piece;
            if piece.token == Token::TemplateMiddle {
                state.chains.open();
            }
        }
        piece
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
    }
}
