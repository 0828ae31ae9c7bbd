//! Where a value passes between an entry and its pipeline.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    VertexIn,
    VertexOut,
    FragmentIn,
    FragmentOut,
    ComputeIn,
    TaskIn,
    TaskOut,
    MeshIn,
    /// A field of the workgroup variable that a mesh entry fills.
    MeshOut,
    MeshVertex,
    MeshPrimitive,
}

impl Side {
    /// Whether the rasterizer carries it from one stage to the next.
    pub fn is_varying(self) -> bool {
        matches!(self, Self::VertexOut | Self::MeshVertex | Self::MeshPrimitive | Self::FragmentIn)
    }

    pub fn has_locations(self) -> bool {
        self.is_varying() || matches!(self, Self::VertexIn | Self::FragmentOut)
    }
}

impl std::fmt::Display for Side {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::VertexIn => "a vertex input",
            Self::VertexOut => "a vertex output",
            Self::FragmentIn => "a fragment input",
            Self::FragmentOut => "a fragment output",
            Self::ComputeIn => "a compute input",
            Self::TaskIn => "a task input",
            Self::TaskOut => "a task output",
            Self::MeshIn => "a mesh input",
            Self::MeshOut => "a field of a mesh's output",
            Self::MeshVertex => "a field of a mesh's vertex",
            Self::MeshPrimitive => "a field of a mesh's primitive",
        })
    }
}
