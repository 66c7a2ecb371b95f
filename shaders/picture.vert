// Fills the viewport, and tells each fragment where it is in the picture.

uniform vec4 view;  // left, top, right and bottom, in picture pixels
out vec2 position;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  position = mix(view.xy, view.zw, corner);
  gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
}
