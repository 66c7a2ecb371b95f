// Compiled once for each TAPS, DIFFERENCE, POISON and IN_BUFFER in use: every pixel pays for a branch here.

#if IN_BUFFER
uniform samplerBuffer picture;
#else
uniform sampler2D picture;
#endif
uniform ivec2 size;
uniform sampler2D other;
uniform float zoom;
uniform ivec4 poison;
uniform vec3 checker_light;
uniform vec3 checker_dark;
uniform vec3 hatch;
uniform vec3 difference_map[5];

in vec2 position;
out vec4 colour;

// Enlarged pixels stay square. Reduced ones are averaged here, because mipmaps would have to be rebuilt
// every frame; each bilinear tap covers two texels each way.
vec4 look_up(sampler2D image) {
#if TAPS == 0
  return textureLod(image, (floor(position) + 0.5) / vec2(size), 0.0);
#else
  vec4 sum = vec4(0.0);
  for (int i = 0; i < TAPS * TAPS; ++i) {
    vec2 offset = (vec2(i % TAPS, i / TAPS) + 0.5) / float(TAPS) - 0.5;
    sum += textureLod(image, (position + offset / zoom) / vec2(size), 0.0);
  }
  return sum / float(TAPS * TAPS);
#endif
}

ivec2 texel_at(vec2 point) { return clamp(ivec2(point), ivec2(0), size - 1); }
vec4 fetch(sampler2D image, ivec2 texel) { return texelFetch(image, texel, 0); }
vec4 fetch(samplerBuffer image, ivec2 texel) { return texelFetch(image, texel.y * size.x + texel.x); }

// A buffer has no filtering, so it takes twice the taps each way.
vec4 look_up(samplerBuffer image) {
  const int side = TAPS == 0 ? 1 : 2 * TAPS;
  vec4 sum = vec4(0.0);
  for (int i = 0; i < side * side; ++i) {
    vec2 offset = (vec2(i % side, i / side) + 0.5) / float(side) - 0.5;
    sum += fetch(image, texel_at(position + offset / zoom));
  }
  return sum / float(side * side);
}

bool unwritten() { return ivec4(fetch(picture, texel_at(position)) * 255.0 + 0.5) == poison; }

void main() {
  if (POISON && unwritten()) {
    float stripe = abs(fract((gl_FragCoord.x - gl_FragCoord.y) / 14.0) - 0.5);
    colour = vec4(mix(checker_dark, hatch, 0.1 + 0.7 * smoothstep(0.33, 0.4, stripe)), 1.0);
    return;
  }

  vec4 pixel = look_up(picture);
  if (DIFFERENCE) {
    vec4 apart = abs(pixel - look_up(other));
    // The square root lifts small differences into view.
    float place = min(sqrt(max(max(apart.r, apart.g), max(apart.b, apart.a))), 0.9999) * 4.0;
    colour = vec4(mix(difference_map[int(place)], difference_map[int(place) + 1], fract(place)), 1.0);
    return;
  }

  ivec2 square = ivec2(gl_FragCoord.xy) / 10;
  vec3 behind = ((square.x + square.y) & 1) == 0 ? checker_light : checker_dark;
  colour = vec4(mix(behind, pixel.rgb, pixel.a), 1.0);
}
