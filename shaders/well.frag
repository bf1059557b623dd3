#version 330 core
// Paler than the bodies, in their colours, with a contour at every twentieth of the colour bar.

in vec2 across;
in float depth;
in float shade;
uniform sampler2D colours;
uniform bool is_on_paper;
uniform float line_width;
out vec4 pixel;

void main() {
  float level = 20.0 * depth;
  float slope = length(vec2(dFdx(level), dFdy(level)));
  float pixels_away = abs(fract(level + 0.5) - 0.5) / max(slope, 1e-9);
  float line = (1.0 - smoothstep(0.2, 0.5, slope * line_width)) *
               clamp(0.5 * line_width + 0.5 - pixels_away, 0.0, 1.0);

  vec3 colour = texture(colours, vec2((0.5 + 255.0 * clamp(depth, 0.0, 1.0)) / 256.0, 0.5)).rgb;
  float rim = 1.0 - smoothstep(0.7, 1.0, length(across));
  if (rim <= 0.0) discard;
  float strength = rim * mix(is_on_paper ? 0.62 - 0.42 * shade : 0.4 * shade * shade, 0.85, line);
  pixel = vec4(mix(vec3(is_on_paper ? 1.0 : 0.0), colour, strength), 1.0);
}
