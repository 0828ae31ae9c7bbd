//! Builds acceleration structures.

use super::Gpu;
use wgpu::{AccelerationStructureFlags as Flags, AccelerationStructureGeometryFlags as GeometryFlags};

/// What one instance holds, in world space.
#[derive(Clone)]
pub enum Shape {
    /// Three corners for each.
    Triangles { corners: Vec<[f32; 3]>, is_opaque: bool },
    /// The least and the greatest corner of each.
    Boxes(Vec<[f32; 3]>),
}

impl Gpu {
    /// A scene with an instance for each shape. Instance `n` has the custom data `10 + n` and bit `n % 8` as its mask.
    pub fn scene(&self, shapes: &[Shape]) -> wgpu::Tlas {
        let mut flags = Flags::PREFER_FAST_TRACE;
        let has_positions = self.device.features().contains(wgpu::Features::EXPERIMENTAL_RAY_HIT_VERTEX_RETURN);
        flags.set(Flags::ALLOW_RAY_HIT_VERTEX_RETURN, has_positions);
        let mut scene = self.device.create_tlas(&wgpu::CreateTlasDescriptor {
            label: None,
            max_instances: shapes.len() as u32,
            flags,
            update_mode: wgpu::AccelerationStructureUpdateMode::Build,
        });
        for (index, shape) in shapes.iter().enumerate() {
            let mut instance = wgpu::TlasInstance::from_blas_untransformed(&self.build(shape, flags));
            (instance.custom_data, instance.mask) = (10 + index as u32, 1 << (index % 8));
            scene[index] = Some(instance);
        }
        self.submit(|encoder| encoder.build_acceleration_structures([], [&scene]));
        scene
    }

    fn build(&self, shape: &Shape, flags: Flags) -> wgpu::Blas {
        let (Shape::Triangles { corners, .. } | Shape::Boxes(corners)) = shape;
        let buffer = &self.buffer(bytemuck::cast_slice(corners), wgpu::BufferUsages::BLAS_INPUT);
        let is_opaque = matches!(shape, Shape::Triangles { is_opaque: true, .. });
        let opacity = if is_opaque { GeometryFlags::OPAQUE } else { GeometryFlags::NO_DUPLICATE_ANY_HIT_INVOCATION };
        let triangles = wgpu::BlasTriangleGeometrySizeDescriptor {
            vertex_format: wgpu::VertexFormat::Float32x3,
            vertex_count: corners.len() as u32,
            index_format: None,
            index_count: None,
            flags: opacity,
        };
        let boxes = wgpu::BlasAABBGeometrySizeDescriptor { primitive_count: corners.len() as u32 / 2, flags: opacity };
        let (sizes, geometry) = match shape {
            Shape::Triangles { .. } => (
                wgpu::BlasGeometrySizeDescriptors::Triangles { descriptors: vec![triangles.clone()] },
                wgpu::BlasGeometries::TriangleGeometries(vec![wgpu::BlasTriangleGeometry {
                    size: &triangles,
                    vertex_buffer: buffer,
                    first_vertex: 0,
                    vertex_stride: 12,
                    index_buffer: None,
                    first_index: None,
                    transform_buffer: None,
                    transform_buffer_offset: None,
                }]),
            ),
            Shape::Boxes(_) => (
                wgpu::BlasGeometrySizeDescriptors::AABBs { descriptors: vec![boxes.clone()] },
                wgpu::BlasGeometries::AabbGeometries(vec![wgpu::BlasAabbGeometry {
                    size: &boxes,
                    stride: 24,
                    aabb_buffer: buffer,
                    primitive_offset: 0,
                }]),
            ),
        };
        let update_mode = wgpu::AccelerationStructureUpdateMode::Build;
        let blas = self.device.create_blas(&wgpu::CreateBlasDescriptor { label: None, flags, update_mode }, sizes);
        self.submit(|encoder| {
            encoder.build_acceleration_structures([&wgpu::BlasBuildEntry { blas: &blas, geometry }], [])
        });
        blas
    }
}
