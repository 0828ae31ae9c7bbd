//! Types in the author's spelling.

use super::{Absence, Length, Plain, Scalar, StructKind, Ty, Types};

/// Types can double at each level, so a spelling is cut off here.
const LONGEST: usize = 160;

impl<'a> Types<'a> {
    pub fn show(&self, ty: Ty<'a>) -> String {
        let mut text = String::new();
        self.spell(ty, &mut text);
        text
    }

    /// `ty` as a part of a generated name.
    pub fn identifier(&self, ty: Ty<'a>) -> String {
        let spelling = self.show(ty);
        let words = spelling.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(|word| if word == "number" { "f32" } else { word }).take(6).collect::<Vec<_>>().join("_")
    }

    fn spell_all(&self, open: &str, types: impl IntoIterator<Item = Ty<'a>>, close: &str, text: &mut String) {
        *text += open;
        for (index, ty) in types.into_iter().enumerate() {
            *text += if index == 0 { "" } else { ", " };
            self.spell(ty, text);
        }
        *text += close;
    }

    fn spell(&self, ty: Ty<'a>, text: &mut String) {
        if text.len() > LONGEST {
            return text.push('_');
        }
        let suffix = |scalar: Scalar| ["b", "i", "u", "", "h"][scalar as usize];
        match ty {
            Ty::Error | Ty::Parameter(_) | Ty::Count(Length::Parameter(_) | Length::Runtime) => *text += "_",
            Ty::Void => *text += "void",
            Ty::Absent(Absence::NULL) => *text += "null",
            Ty::Absent(Absence::UNDEFINED) => *text += "undefined",
            Ty::Absent(_) => *text += "null | undefined",
            Ty::Scalar(scalar) | Ty::Plain(Plain::Adopted(scalar)) => *text += scalar.name(),
            Ty::Plain(_) => *text += "number",
            Ty::Vector(lanes, scalar) if scalar.is_long_or_short() => {
                *text += &format!("vec{lanes}<{}>", scalar.name())
            }
            Ty::Vector(lanes, Scalar::F64) => *text += &format!("vec{lanes}f64"),
            Ty::Matrix(size, _, Scalar::F64) => *text += &format!("mat{size}<f64>"),
            Ty::Vector(lanes, scalar) => *text += &format!("vec{lanes}{}", suffix(scalar)),
            Ty::Matrix(columns, rows, Scalar::F32) if columns == rows => *text += &format!("mat{rows}"),
            Ty::Matrix(columns, rows, scalar) => *text += &format!("mat{columns}x{rows}{}", suffix(scalar)),
            Ty::Atomic(scalar) => *text += &format!("atomic<{}>", scalar.name()),
            Ty::Array(element, Length::Runtime) => self.spell_all("array<", [*element], ">", text),
            Ty::Array(element, length) => self.spell_all("array<", [*element, Ty::Count(length)], ">", text),
            Ty::Record(key, value, _) => self.spell_all("Record<", [*key, *value], ">", text),
            Ty::BindingArray(element, Length::Runtime) => self.spell_all("binding_array<", [*element], ">", text),
            Ty::BindingArray(element, length) => {
                self.spell_all("binding_array<", [*element, Ty::Count(length)], ">", text)
            }
            Ty::AccelerationStructure { vertex_return } | Ty::RayQuery { vertex_return } => {
                *text += if ty.is_handle() { "acceleration_structure" } else { "ray_query" };
                *text += if vertex_return { "<\"vertex_return\">" } else { "" };
            }
            Ty::Missing(_) => *text += "never",
            Ty::Count(Length::Fixed(count)) => *text += &count.to_string(),
            Ty::Count(Length::Override(_)) => *text += "override",
            Ty::Optional(inner, absence) => {
                self.spell_all("", [*inner], " | ", text);
                self.spell(Ty::Absent(absence), text);
            }
            Ty::Key(members) => {
                *text += &members.iter().take(16).map(|key| format!("{key:?}")).collect::<Vec<_>>().join(" | ");
            }
            Ty::Texture(texture) => *text += &texture.to_string(),
            Ty::Sampler { comparison } => *text += if comparison { "sampler_comparison" } else { "sampler" },
            Ty::Function(_) => *text += "function",
            Ty::Signature(signature) => {
                self.spell_all("(", signature.parameters.iter().copied(), ") => ", text);
                self.spell(signature.result, text);
            }
            Ty::Struct(id) => {
                let declared = &self.structs[id];
                *text += &declared.name;
                if declared.kind == StructKind::Tuple {
                    self.spell_all("[", declared.fields.iter().map(|field| field.ty), "]", text);
                } else if !declared.arguments.is_empty() {
                    self.spell_all("<", declared.arguments.iter().copied(), ">", text);
                }
            }
        }
    }
}

/// Every spelling of a scalar, vector or matrix type.
pub fn numeric_types() -> Vec<String> {
    let shapes = (2..=4).flat_map(|size| {
        [format!("vec{size}"), format!("mat{size}")]
            .into_iter()
            .chain((2..=4).map(move |rows| format!("mat{size}x{rows}")))
    });
    let suffixed =
        shapes.flat_map(|shape| ["", "f", "i", "u", "h", "b", "d", "f64"].map(|suffix| format!("{shape}{suffix}")));
    ["f32", "f16", "f64", "i32", "u32", "i64", "u64", "i16", "u16", "bool"]
        .map(String::from)
        .into_iter()
        .chain(suffixed)
        .filter(|name| Ty::numeric(name).is_some())
        .collect()
}
