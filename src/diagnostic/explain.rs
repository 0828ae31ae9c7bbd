//! The long description of each code, which is its section of `docs/codes.md`.

use super::Code;

const PAGE: &str = include_str!("../../docs/codes.md");

impl Code {
    /// The code spelt `TS8003` or `8003`.
    pub fn parse(text: &str) -> Option<Self> {
        let number: u16 = text.to_ascii_uppercase().trim_start_matches("TS").parse().ok()?;
        Self::ALL.iter().copied().find(|code| *code as u16 == number)
    }

    /// What it means, in Markdown, with a wrong and a right example.
    pub fn explanation(self) -> &'static str {
        let section = PAGE.find(&format!("## {self}")).map_or("", |start| &PAGE[start..]);
        section.split("\n## ").next().unwrap_or_default().trim_end()
    }
}
