#version 330 core
// A soft spot that reaches zero at the sprite's edge.

flat in vec4 colour;
out vec4 pixel;

void main() {
  vec2 offset = 2.0 * gl_PointCoord - 1.0;
  float inside = max(1.0 - dot(offset, offset), 0.0);
  pixel = colour * (inside * inside * inside);
}
