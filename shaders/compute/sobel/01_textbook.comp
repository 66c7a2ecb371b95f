// Each invocation takes the luma of its eight neighbours.
layout(local_size_x = LOCAL_X, local_size_y = LOCAL_Y, local_size_z = LOCAL_Z) in;
layout(std430, binding = 0) readonly buffer Input { uint source[]; };
layout(std430, binding = 1) writeonly buffer Output { uint target[]; };
uniform ivec2 size;

int luma(int dx, int dy) {
  ivec2 at = clamp(ivec2(gl_GlobalInvocationID.xy) + ivec2(dx, dy), ivec2(0), size - 1);
  uint p = source[at.y * size.x + at.x];
  return int((299u * (p & 255u) + 587u * (p >> 8 & 255u) + 114u * (p >> 16 & 255u)) /
             1000u);
}

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (at.x >= size.x || at.y >= size.y) return;

  int falling = luma(1, 1) - luma(-1, -1);
  int rising = luma(1, -1) - luma(-1, 1);
  vec2 slope = vec2(falling + rising + 2 * (luma(1, 0) - luma(-1, 0)),
                    falling - rising + 2 * (luma(0, 1) - luma(0, -1)));
  uint edge = uint(min(length(slope) + .5, 255.));
  int i = at.y * size.x + at.x;
  target[i] = edge * 0x010101u | (source[i] & 0xFF000000u);
}
