#version 330 core
// The same sums as ink on white paper: their mean colour, covering more the more there is.

in vec2 place;
uniform sampler2D sharp;
uniform sampler2D glow;
out vec4 pixel;

const float largest_half_float = 65504.0;

void main() {
  vec4 stars = texelFetch(sharp, ivec2(place * vec2(textureSize(sharp, 0))), 0);
  vec4 ink = min(2.0 * stars + 0.5 * texture(glow, place), largest_half_float);
  vec3 colour = sqrt(ink.rgb / max(ink.a, 1e-6));
  pixel = vec4(mix(vec3(1.0), colour, ink.a / (0.25 + ink.a)), 1.0);
}
