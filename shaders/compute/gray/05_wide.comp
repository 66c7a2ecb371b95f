// 16-byte accesses: four pixels at a time, in a grid-stride loop.
layout(local_size_x = LOCAL_X, local_size_y = LOCAL_Y, local_size_z = LOCAL_Z) in;
// GLSL has no pointers to cast, so each buffer is declared twice.
layout(std430, binding = 0) readonly buffer Input { uint source[]; };
layout(std430, binding = 0) readonly buffer WideInput { uvec4 sources[]; };
layout(std430, binding = 1) writeonly buffer Output { uint target[]; };
layout(std430, binding = 1) writeonly buffer WideOutput { uvec4 targets[]; };
uniform ivec2 size;

uvec4 to_gray(uvec4 p) {
  uvec4 g = (19595u * (p & 255u) + 38470u * (p >> 8 & 255u) +
             7471u * (p >> 16 & 255u)) >> 16;
  return g * 0x010101u | (p & 0xFF000000u);
}

void main() {
  uvec3 groups = gl_NumWorkGroups;
  uint group =
      (gl_WorkGroupID.z * groups.y + gl_WorkGroupID.y) * groups.x + gl_WorkGroupID.x;
  uint each = uint(LOCAL_X * LOCAL_Y * LOCAL_Z);
  uint first = group * each + gl_LocalInvocationIndex;
  uint stride = groups.x * groups.y * groups.z * each;
  uint pixels = uint(size.x * size.y);
  for (uint i = first; i < pixels / 4u; i += stride) targets[i] = to_gray(sources[i]);
  // The last one to three pixels.
  for (uint p = pixels & ~3u; first == 0u && p < pixels; ++p)
    target[p] = to_gray(uvec4(source[p])).x;
}
