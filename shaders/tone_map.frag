#version 330 core
// Brings unbounded light into the screen's range: faint light stays linear, and bright light keeps
// its hue until it burns out towards white.

in vec2 place;
uniform sampler2D sharp;
uniform sampler2D glow;
out vec4 pixel;

const vec3 night = vec3(0.0002, 0.0003, 0.0010);
const float largest_half_float = 65504.0;

void main() {
  vec3 stars = texelFetch(sharp, ivec2(place * vec2(textureSize(sharp, 0))), 0).rgb;
  vec3 light = min(stars + texture(glow, place).rgb, largest_half_float) + night;
  float peak = max(light.r, max(light.g, light.b));
  vec3 mapped = mix(light / (1.0 + peak), light / (1.0 + light), 0.45);
  pixel = vec4(sqrt(mapped), 1.0);
}
