// 16-byte accesses: four pixels an invocation.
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
  uint i = group * uint(LOCAL_X * LOCAL_Y * LOCAL_Z) + gl_LocalInvocationIndex;
  uint pixels = uint(size.x * size.y);
  if (4u * i + 4u <= pixels) targets[i] = to_gray(sources[i]);
  // The last one to three pixels.
  for (uint p = pixels & ~3u; i == 0u && p < pixels; ++p)
    target[p] = to_gray(uvec4(source[p])).x;
}
