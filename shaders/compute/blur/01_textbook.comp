// Each invocation visits the whole square around its pixel.
layout(local_size_x = LOCAL_X, local_size_y = LOCAL_Y, local_size_z = LOCAL_Z) in;
layout(std430, binding = 0) readonly buffer Input { uint source[]; };
layout(std430, binding = 1) writeonly buffer Output { uint target[]; };
layout(std430, binding = 2) readonly buffer Weights { float weights[]; };
uniform ivec2 size;
uniform int radius;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (at.x >= size.x || at.y >= size.y) return;

  vec4 sum = vec4(0);
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      ivec2 from = clamp(at + ivec2(dx, dy), ivec2(0), size - 1);
      sum += weights[radius + dy] * weights[radius + dx] *
             unpackUnorm4x8(source[from.y * size.x + from.x]);
    }
  }
  target[at.y * size.x + at.x] = packUnorm4x8(sum);
}
