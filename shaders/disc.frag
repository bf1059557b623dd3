#version 330 core
// A solid disc with a dark rim, which stands out on anything.

uniform vec3 colour;
uniform float diameter;
out vec4 pixel;

void main() {
  float radius = length(2.0 * gl_PointCoord - 1.0);
  float one_pixel = 2.0 / diameter;
  float inside = clamp((0.8 - radius) / one_pixel + 0.5, 0.0, 1.0);
  pixel = vec4(colour * mix(0.15, 1.0, inside), clamp((1.0 - radius) / one_pixel, 0.0, 1.0));
}
