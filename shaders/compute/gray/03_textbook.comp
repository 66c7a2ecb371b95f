// One invocation a pixel, with a bounds check.
layout(local_size_x = LOCAL_X, local_size_y = LOCAL_Y, local_size_z = LOCAL_Z) in;
layout(std430, binding = 0) readonly buffer Input { uint source[]; };
layout(std430, binding = 1) writeonly buffer Output { uint target[]; };
uniform ivec2 size;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (at.x >= size.x || at.y >= size.y) return;

  uint p = source[at.y * size.x + at.x];  // red is the lowest byte
  uvec3 rgb = uvec3(p, p >> 8, p >> 16) & 255u;
  uint g = uint(dot(vec3(rgb), vec3(.299, .587, .114)));
  target[at.y * size.x + at.x] = g * 0x010101u | (p & 0xFF000000u);
}
