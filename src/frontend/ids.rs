//! Typed indices, and the tables they index.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Each holds its index plus one, so that an `Option` of it is no larger.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl $name {
            pub const FIRST: Self = Self(NonZeroU32::MIN);
        }

        impl Default for $name {
            fn default() -> Self {
                Self::FIRST
            }
        }

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}

ids! {
    /// A top-level declaration.
    ItemId,
    /// A file, a namespace, or what one instance or class gives its local names.
    ScopeId,
    /// A local name as it is written, whatever instances give it.
    BindingId,
    /// An interned type.
    TyId,
    /// An enum declaration.
    EnumId,
    /// A struct type, with its type arguments applied.
    StructId,
    /// A class declaration, or one application of a mixin.
    ClassId,
    /// A function together with the scope it closes over.
    FunctionId,
    /// A function with its type arguments, function arguments and receiver class.
    InstanceId,
    /// A local or a parameter of one instance.
    VarId,
    /// A resource, an override, a module variable or a module constant.
    GlobalId,
    /// A node of one instance's tree.
    NodeId,
    /// The known value of a node.
    ConstId,
    /// A loop, a `switch` or a labelled statement of one instance.
    LabelId,
    /// An index expression, by its structure.
    TermId,
    /// What the alias analysis decided for an instance, given how its arguments overlap.
    PlanId,
}

pub struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id, T> Table<I, T> {
    pub fn push(&mut self, value: T) -> I {
        self.0.push(value);
        I::new(self.0.len() - 1)
    }

    pub fn reserve(&mut self, count: usize) {
        self.0.reserve(count);
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.len()).map(I::new)
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, value)| (I::new(index), value))
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
