// The harness's screen triangle. Direct3D matches varyings by position, so there are two forms.
struct Corner {
  float2 uv : LOC0;
  float4 position : SV_Position;
};

Corner with_uv(uint index : SV_VertexID) {
  Corner corner;
  corner.uv = float2((index << 1) & 2, index & 2);
  corner.position = float4(corner.uv.x * 2 - 1, 1 - corner.uv.y * 2, 0.5, 1);
  return corner;
}

float4 bare(uint index : SV_VertexID) : SV_Position { return with_uv(index).position; }
