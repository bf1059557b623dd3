#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 potential_and_speed;

uniform mat4 clip_from_world;
uniform sampler2D colours;
uniform bool by_speed;
uniform int bodies_per_block;  // if set, the colours tell blocks apart
uniform int stride;
uniform float diameter;
uniform float light;

flat out vec4 colour;  // the light, and in alpha its amount

void main() {
  gl_Position = clip_from_world * vec4(position, 1.0);
  gl_PointSize = diameter;
  float share = clamp(by_speed ? potential_and_speed.y : potential_and_speed.x, 0.0, 1.0);
  vec3 srgb = textureLod(colours, vec2((0.5 + 255.0 * share) / 256.0, 0.5), 0.0).rgb;
  if (bodies_per_block > 0) {
    float hue = 0.618034 * float(gl_VertexID * stride / bodies_per_block % 1024);
    srgb = 0.55 + 0.4 * cos(6.283185 * (hue + vec3(0.0, 0.333, 0.667)));
  }
  // Light adds up linearly; squaring undoes the screen's curve closely enough.
  colour = light * vec4(srgb * srgb, 1.0);
}
