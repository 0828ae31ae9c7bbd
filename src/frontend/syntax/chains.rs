//! Bounds the depth of what the parser builds in a loop, such as `a + b + c + ...`.
//!
//! It counts the tokens since an expression last surely ended. Where that is in doubt it counts on,
//! since a chain that escaped would overflow the stack when its tree is dropped.

use crate::diagnostic::Diagnostic;
use crate::frontend::errors;
use crate::limits;
use crate::source::Span;
use swc_ecma_parser::unstable::Token::{self, *};
use swc_ecma_parser::unstable::TokenAndSpan;

/// The error for a limit that the input is past.
pub type Excess = fn(Span) -> Diagnostic;

/// What is counted within one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    current: u32,
    longest: u32,
    /// How many `<` or `extends` may be open, in which a comma ends nothing.
    open_lists: u32,
    /// Whether the chain so far is one pair of braces, which another can follow only as a block.
    is_block: bool,
}

#[derive(Default)]
pub struct Chains {
    level: Level,
    /// The level around each open bracket.
    outer: Vec<Level>,
    /// Whether the last token could be the last of an expression.
    could_end: bool,
}

impl Chains {
    pub fn open_brackets(&self) -> usize {
        self.outer.len()
    }

    pub fn open(&mut self) {
        self.outer.push(std::mem::take(&mut self.level));
    }

    /// Counts `next`, or says which limit it is past. `is_decorator` says whether it is part of one.
    pub fn follow(&mut self, previous: Token, next: TokenAndSpan, is_decorator: bool) -> Result<(), Excess> {
        let mut inner = 0;
        if let RParen | RBracket | RBrace = next.token {
            inner = self.outer.pop().map_or(0, |outer| std::mem::replace(&mut self.level, outer).longest);
        } else if self.starts_afresh(previous, next) {
            self.level = Level { longest: self.level.longest, ..Level::default() };
        }
        let level = &mut self.level;
        level.is_block = if next.token == LBrace { level.current == 0 } else { level.is_block && next.token == RBrace };
        level.current = level.current.max(inner) + 1;
        level.longest = level.longest.max(level.current);
        if level.current > limits::CHAIN_TOKENS {
            return Err(errors::chain_too_long);
        }
        self.could_end = !is_decorator
            && match next.token {
                Ident | This | Null | True | False | Num | Str | RParen | RBracket | RBrace => true,
                Any | Bigint | Boolean | Never | Number | Object | String | Symbol | Undefined | Unknown => true,
                PlusPlus | MinusMinus | Bang => self.could_end && !next.had_line_break,
                // Any other word may be a prefix, such as `void`, unless it names a member.
                _ => previous == Dot,
            };
        match next.token {
            LParen | LBracket | LBrace | TemplateHead => self.open(),
            Lt | Extends | Implements => level.open_lists += 1,
            LShift => level.open_lists += 2,
            Gt => level.open_lists = level.open_lists.saturating_sub(1),
            RShift => level.open_lists = level.open_lists.saturating_sub(2),
            ZeroFillRShift => level.open_lists = level.open_lists.saturating_sub(3),
            _ => {}
        }
        match self.outer.len() > limits::BRACKETS {
            true => Err(errors::too_many_open_brackets),
            false => Ok(()),
        }
    }

    fn starts_afresh(&self, previous: Token, next: TokenAndSpan) -> bool {
        match (previous, next.token) {
            (_, Else) => false,
            (Semi, _) => true,
            (RBrace, LBrace) => self.level.is_block,
            (Comma, _) => self.level.open_lists == 0,
            (Declare, Const) | (Gt | RShift, Const | Export) => true,
            // Two words in a row are part of no expression, whatever the line before ended with.
            (Type | Let, Ident) if !next.had_line_break => true,
            _ if !next.had_line_break && previous != RBrace => false,
            (_, As | Satisfies | In | InstanceOf | Extends | Implements | Is) => false,
            (_, PlusPlus | MinusMinus) => self.could_end && next.had_line_break,
            (_, token) => self.could_end && (token.is_word() || matches!(token, At | Hash)),
        }
    }
}
