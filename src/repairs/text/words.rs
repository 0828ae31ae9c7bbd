//! Reads and writes the words of a SPIR-V module.

use spirv::Op;

const HEADER_WORDS: usize = 5;
/// The header word that holds the first unused id.
const BOUND: usize = 3;

/// The words of a module. The first word of an instruction holds its length and then its opcode.
pub struct Writer(Vec<u32>);

impl Writer {
    pub fn id(&mut self) -> u32 {
        self.0[BOUND] += 1;
        self.0[BOUND] - 1
    }

    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.0.push((operands.len() as u32 + 1) << 16 | op as u32);
        self.0.extend(operands);
    }

    pub fn push_with_text(&mut self, op: Op, operands: &[u32], text: &str) {
        let mut bytes = text.replace('\0', " ").into_bytes();
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        let text = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
        self.push(op, &operands.iter().copied().chain(text).collect::<Vec<_>>());
    }
}

/// Each instruction, with its operands.
pub fn instructions(words: &[u32]) -> impl Iterator<Item = (Op, &[u32])> {
    let mut rest = &words[HEADER_WORDS..];
    std::iter::from_fn(move || {
        let instruction = rest.split_off(..(rest.first()? >> 16) as usize)?;
        let op = Op::from_u32(instruction[0] & 0xffff).expect("naga takes its opcodes from the same table");
        Some((op, &instruction[1..]))
    })
}

/// A copy of a module in which `each` writes what stands for every instruction.
pub fn rewrite(words: &[u32], mut each: impl FnMut(&mut Writer, Op, &[u32])) -> Vec<u32> {
    let mut out = Writer(words[..HEADER_WORDS].to_vec());
    instructions(words).for_each(|(op, operands)| each(&mut out, op, operands));
    out.0
}
