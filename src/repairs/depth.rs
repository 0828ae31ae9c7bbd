//! Depth textures in GLSL. naga makes each a shadow sampler, which can only compare.
//!
//! One that is read without a comparison becomes a colour texture, as GL allows.

use super::facts::Facts;
use super::toolkit::{Code, Editor, Expr, On, Rule};
use crate::passes::ir;
use naga::valid::ModuleInfo;
use naga::{
    Expression, Handle, ImageClass, ImageDimension, Module, SampleLevel, Scalar, Span, Statement, Type, TypeInner,
};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

pub const DECLARE_AS_COLOUR: Rule = Rule::Module(
    |facts| facts.module.types.iter().any(|(_, ty)| is_depth(&ty.inner)),
    |facts, module| {
        let textures = Textures::new(facts);
        let Module { types, global_variables, functions, .. } = module;
        let globals = global_variables.iter_mut().map(|(_, global)| &mut global.ty);
        let arguments = functions.iter_mut().flat_map(|(_, each)| &mut each.arguments).map(|argument| &mut argument.ty);
        for (_, ty) in globals.chain(arguments).enumerate().filter(|(index, _)| textures.is_read(*index)) {
            *ty = as_colour(types, *ty);
        }
    },
);

pub const READ_AS_COLOUR: Rule = Rule::Value(On::OTHER, |code, expr| plain_read(code, expr).is_some(), read_as_colour);

/// GLSL ES takes a promise on `frag_depth` only by an extension, and the promise changes no result.
pub const DROP_PROMISES: Rule = Rule::Module(
    |facts| facts.module.entry_points.iter().any(has_promise),
    |_, module| {
        module
            .entry_points
            .iter_mut()
            .filter(|entry| has_promise(entry))
            .for_each(|entry| entry.early_depth_test = None)
    },
);

fn has_promise(entry: &naga::EntryPoint) -> bool {
    matches!(entry.early_depth_test, Some(naga::EarlyDepthTest::Allow { .. }))
}

fn is_depth(inner: &TypeInner) -> bool {
    matches!(inner, TypeInner::Image { class: ImageClass::Depth { .. }, .. })
}

/// The depth texture that `expr` reads without a comparison.
fn plain_read(code: &Code, expr: Expr) -> Option<Expr> {
    match code[expr] {
        Expression::ImageSample { image, depth_ref: None, .. } | Expression::ImageLoad { image, .. } => {
            is_depth(code.ty(image)).then_some(image)
        }
        _ => None,
    }
}

fn as_colour(types: &mut naga::UniqueArena<Type>, ty: Handle<Type>) -> Handle<Type> {
    let TypeInner::Image { dim, arrayed, class: ImageClass::Depth { multi } } = types[ty].inner else { return ty };
    let class = ImageClass::Sampled { kind: naga::ScalarKind::Float, multi };
    types.insert(Type { name: None, inner: TypeInner::Image { dim, arrayed, class } }, Span::UNDEFINED)
}

fn read_as_colour(editor: &mut Editor, old: Expr) -> Expr {
    let mut read = editor.with_new_operands(old);
    if let (
        Expression::ImageSample { level: SampleLevel::Exact(new), .. },
        &Expression::ImageSample { level: SampleLevel::Exact(level), .. },
    ) = (&mut read, &editor.old.function.expressions[old])
    {
        *new = editor.cast(editor.number(level), Scalar::F32).expr;
    }
    let gathers = matches!(read, Expression::ImageSample { gather: Some(_), .. });
    let base = editor.add(read);
    if gathers { base } else { editor.add(Expression::AccessIndex { base, index: 0 }) }
}

/// The globals and then each function's arguments, joined where one is passed for another.
struct Textures {
    joined: UnionFind<usize>,
    first_arguments: Vec<usize>,
    read: FxHashSet<usize>,
}

impl Textures {
    fn new(facts: &Facts) -> Self {
        let (mut first_arguments, mut count) = (Vec::new(), facts.module.global_variables.len());
        for function in ir::functions(facts.module) {
            first_arguments.push(count);
            count += function.arguments.len();
        }
        let mut textures = Self { joined: UnionFind::new(count), first_arguments, read: Default::default() };
        for (caller, code) in facts.functions().enumerate() {
            for (statement, _) in ir::statements(&code.function.body) {
                let Statement::Call { function, arguments, .. } = statement else { continue };
                for (index, argument) in arguments.iter().enumerate().filter(|(_, each)| is_depth(code.ty(**each))) {
                    let given = textures.find(caller, &code, *argument);
                    textures.joined.union(given, textures.first_arguments[function.index()] + index);
                }
            }
        }
        for (index, code) in facts.functions().enumerate() {
            for image in code.function.expressions.iter().filter_map(|(expr, _)| plain_read(&code, expr)) {
                textures.read.insert(textures.find(index, &code, image));
            }
        }
        textures
    }

    fn find(&self, function: usize, code: &Code, image: Expr) -> usize {
        self.joined.find(match *ir::root(code.function, image) {
            Expression::FunctionArgument(index) => self.first_arguments[function] + index as usize,
            Expression::GlobalVariable(global) => global.index(),
            _ => unreachable!("a texture is a global or an argument"),
        })
    }

    fn is_read(&self, index: usize) -> bool {
        self.read.contains(&self.joined.find(index))
    }
}

/// A texture call that GLSL ES has no means for, and why.
#[allow(dead_code, reason = "only a native writer asks")]
pub fn unwritable(module: &Module, info: &ModuleInfo) -> Option<(Span, &'static str)> {
    let facts = Facts::new(module, info, &[]);
    let textures = Textures::new(&facts);
    facts.functions().enumerate().find_map(|(index, code)| {
        code.function.expressions.iter().find_map(|(expr, expression)| {
            let reason = match *expression {
                Expression::ImageQuery { query: naga::ImageQuery::NumLevels, .. } => "it cannot count levels",
                Expression::ImageQuery { query: naga::ImageQuery::NumSamples, .. } => "it cannot count samples",
                Expression::ImageSample { image, depth_ref: Some(_), gather, level, offset, .. } => {
                    match (code.ty(image), gather, level) {
                        _ if textures.is_read(textures.find(index, &code, image)) => {
                            "it cannot both compare a depth texture and read it"
                        }
                        (
                            TypeInner::Image { dim: ImageDimension::Cube, arrayed: true, .. },
                            None,
                            SampleLevel::Zero,
                        ) => "it cannot compare an array of cubes at a given level",
                        (TypeInner::Image { arrayed: true, .. }, None, SampleLevel::Auto) if offset.is_some() => {
                            "it cannot compare an array texture at an offset, except at level 0"
                        }
                        _ => return None,
                    }
                }
                _ => return None,
            };
            Some((code.function.expressions.get_span(expr), reason))
        })
    })
}
