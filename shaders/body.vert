#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 potential_and_speed;

uniform mat4 clip_from_world;
uniform sampler2D colours;
uniform bool by_speed;
uniform float diameter;
uniform float light;

flat out vec3 colour;

void main() {
  gl_Position = clip_from_world * vec4(position, 1.0);
  gl_PointSize = diameter;
  float share = clamp(by_speed ? potential_and_speed.y : potential_and_speed.x, 0.0, 1.0);
  vec3 srgb = textureLod(colours, vec2((0.5 + 255.0 * share) / 256.0, 0.5), 0.0).rgb;
  // Light adds up linearly; squaring undoes the screen's curve closely enough.
  colour = light * srgb * srgb;
}
