//! The types that every file has.

use super::annotation::TypeList;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::syntax::At;
use crate::frontend::tree::{Global, GlobalKind};
use crate::frontend::types::{Length, Scalar, Texture, Ty};
use crate::source::Span;
use naga::{ImageClass, StorageAccess, StorageFormat};
use swc_ecma_ast::TsType;

impl<'a> Checker<'a, '_> {
    /// The one string that `written` stands for, if it is among `words`.
    pub fn word<T>(
        &mut self,
        written: &'a TsType,
        vocabulary: errors::Vocabulary,
        words: impl IntoIterator<Item = (impl AsRef<str>, T)>,
    ) -> Option<T> {
        let ty = match self.constant_named(written) {
            Some(Symbol::Global(id))
                if let Global { ty: Ty::Key(keys), kind: GlobalKind::Constant(Const::Number(rank)), .. } =
                    self.out.globals[id] =>
            {
                Ty::Key(&keys[rank as usize..][..1])
            }
            Some(Symbol::Failed) => Ty::Error,
            _ => self.annotation(written),
        };
        let given = match ty {
            Ty::Error => return None,
            Ty::Key([word]) => word.as_str(),
            _ => "",
        };
        let (names, mut values): (Vec<_>, Vec<_>) =
            words.into_iter().map(|(name, value)| (name.as_ref().to_owned(), value)).unzip();
        if let Some(index) = names.iter().position(|name| name == given) {
            return Some(values.swap_remove(index));
        }
        let near = self.nearest(given, &names);
        self.report_lasting(errors::unknown_word_in_type(written.at(), vocabulary, &names, near));
        None
    }

    /// The built-in type called `name`, if there is one.
    pub fn built_in_type(&mut self, name: &str, arguments: TypeList<'a>, span: Span) -> Option<Ty<'a>> {
        if let Some(ty) = Ty::numeric(name) {
            return Some(self.numeric_type(name, ty, arguments, span));
        }
        let form = match (name, arguments) {
            ("array", [element]) => return Some(self.array_type(element, Length::Runtime, span)),
            ("array", [element, length]) => {
                return Some(self.length(length).map_or(Ty::Error, |length| self.array_type(element, length, span)));
            }
            ("array", _) => "array<T, N>",
            ("atomic", [element]) => match self.annotation(element).held() {
                Ty::Scalar(scalar) if !matches!(scalar, Scalar::Bool | Scalar::F64) && scalar.bits() >= 32 => {
                    return Some(Ty::Atomic(scalar));
                }
                Ty::Error => return Some(Ty::Error),
                _ => return Some(self.refuse_type(errors::bad_atomic_type(span))),
            },
            ("atomic", _) => "atomic<u32>",
            ("sampler" | "sampler_comparison", []) => return Some(Ty::Sampler { comparison: name != "sampler" }),
            ("sampler" | "sampler_comparison", _) => name,
            ("binding_array", [element, count @ ..]) if count.len() < 2 => match (
                self.annotation(element),
                count.first().map_or(Some(Length::Runtime), |count| self.length(count)),
            ) {
                (Ty::Error, _) | (_, None) => return Some(Ty::Error),
                (Ty::Texture(Texture { class: ImageClass::External, .. }) | Ty::BindingArray(..), _)
                | (_, Some(Length::Override(_))) => "binding_array<texture_2d<f32>, 8>",
                (element, Some(length)) if element.is_handle() || matches!(element, Ty::Struct(_)) => {
                    return Some(Ty::BindingArray(self.out.types.keep(element), length));
                }
                _ => return Some(self.refuse_type(errors::array_of_buffers_holds_no_struct(span))),
            },
            ("acceleration_structure" | "ray_query", [] | [_]) => {
                let flag = |flag: &'a TsType| self.word(flag, errors::Vocabulary::RayFlag, [("vertex_return", true)]);
                return Some(match arguments.first().map(Box::as_ref).map_or(Some(false), flag) {
                    Some(vertex_return) if name == "ray_query" => Ty::RayQuery { vertex_return },
                    Some(vertex_return) => Ty::AccelerationStructure { vertex_return },
                    None => Ty::Error,
                });
            }
            ("acceleration_structure" | "ray_query", _) => name,
            ("binding_array", _) => "binding_array<T, N>",
            _ => return Texture::named(name).map(|texture| self.texture_type(name, texture, arguments, span)),
        };
        Some(self.refuse_type(errors::malformed_type(span, name, form)))
    }

    /// `ty`, or what `vec3<T>` or `mat4<T>` makes of it.
    pub fn numeric_type(&mut self, name: &str, ty: Ty<'a>, arguments: TypeList<'a>, span: Span) -> Ty<'a> {
        let element = match arguments {
            [] => return ty,
            [element] if !matches!(ty, Ty::Scalar(_)) => {
                let element = self.annotation(element);
                self.as_written(element).held()
            }
            _ => Ty::Void,
        };
        let is_open = name.ends_with(|last: char| last.is_ascii_digit()) && !ty.is_double();
        match (ty, element) {
            (_, Ty::Error) => Ty::Error,
            // Nothing is inferred through a vector, so this waits for the other arguments.
            (_, Ty::Parameter(_)) => Ty::Parameter(u32::MAX),
            (_, Ty::Scalar(scalar)) if ty.scalar() == Some(scalar) => ty,
            (Ty::Vector(..), Ty::Scalar(scalar)) if is_open => ty.with_scalar(scalar),
            (Ty::Matrix(columns, rows, _), Ty::Scalar(Scalar::F64)) if columns != rows => {
                self.refuse_type(errors::doubles_are_not_square(span))
            }
            (Ty::Matrix(..), Ty::Scalar(scalar)) if is_open && scalar.is_float() => ty.with_scalar(scalar),
            _ => self.refuse_type(errors::bad_numeric_type_argument(span, name)),
        }
    }

    fn texture_type(&mut self, name: &str, texture: Texture, arguments: TypeList<'a>, span: Span) -> Ty<'a> {
        let malformed = |checker: &mut Self, form: &str| {
            checker.refuse_type(errors::malformed_type(span, name, &[name, form].concat()))
        };
        let class = match (texture.class, arguments) {
            (ImageClass::Depth { .. } | ImageClass::External, []) => texture.class,
            (ImageClass::Sampled { multi, .. }, [element]) => match self.annotation(element) {
                Ty::Scalar(scalar @ (Scalar::F32 | Scalar::I32 | Scalar::U32)) => {
                    ImageClass::Sampled { kind: scalar.naga().kind, multi }
                }
                Ty::Error => return Ty::Error,
                Ty::Parameter(_) => return Ty::Parameter(u32::MAX),
                _ => return malformed(self, "<f32>"),
            },
            (ImageClass::Storage { .. }, [format, access]) => {
                match (
                    self.word(format, errors::Vocabulary::TexelFormat, Texture::formats()),
                    self.word(access, errors::Vocabulary::TextureAccess, Texture::ACCESS),
                ) {
                    (Some(StorageFormat::Bgra8Unorm), Some(access)) if access != StorageAccess::STORE => {
                        return malformed(self, "<\"bgra8unorm\", \"write\">");
                    }
                    (Some(format), Some(access))
                        if access.contains(StorageAccess::ATOMIC)
                            && !matches!(
                                format,
                                StorageFormat::R32Uint | StorageFormat::R32Sint | StorageFormat::R64Uint
                            ) =>
                    {
                        return malformed(self, "<\"r32uint\", \"atomic\">");
                    }
                    (Some(format), Some(access)) => ImageClass::Storage { format, access },
                    _ => return Ty::Error,
                }
            }
            (ImageClass::Sampled { .. }, _) => return malformed(self, "<f32>"),
            (ImageClass::Storage { .. }, _) => return malformed(self, "<\"rgba8unorm\", \"write\">"),
            _ => return malformed(self, ""),
        };
        Ty::Texture(Texture { class, ..texture })
    }
}
