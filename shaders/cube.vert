#version 330 core
// An instance is a cube that has been split. Its section is three lines along x and three along y.

layout(location = 0) in vec4 cube;  // the centre, and half the side
uniform mat4 clip_from_world;
uniform float zoom;
flat out float opacity;

void main() {
  vec2 end = vec2(2 * (gl_VertexID % 2) - 1, gl_VertexID / 2 % 3 - 1);
  vec2 at = cube.xy + cube.w * (gl_VertexID < 6 ? end : end.yx);
  bool is_cut = -cube.w < cube.z && cube.z <= cube.w;
  gl_Position = is_cut ? clip_from_world * vec4(at, 0.0, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
  // Small cells crowd where the bodies do, and would hide them.
  opacity = clamp(1.6 * sqrt(cube.w * zoom), 0.08, 0.4);
}
