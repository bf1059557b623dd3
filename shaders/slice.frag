#version 330 core
// A plane through the grid, with its isotherms, behind the haze.

in vec2 place;
uniform sampler3D field;
uniform sampler2D colours;
uniform sampler2D haze;
uniform vec3 eye;
uniform mat3 ray_from_place;
uniform vec4 slice;  // where dot(slice.xyz, point) is slice.w
uniform vec2 to_colour;
uniform vec2 to_isotherms;  // they lie on the whole numbers
uniform float line_width;
uniform vec3 background;
out vec4 pixel;

void main() {
  vec3 ray = ray_from_place * vec3(place, 1.0);
  float along = (slice.w - dot(slice.xyz, eye)) / (dot(slice.xyz, ray) + 1e-12);
  vec3 point = eye + along * ray;
  float value = textureLod(field, point, 0.0).r;
  float share = clamp(to_colour.x * value + to_colour.y, 0.0, 1.0);
  vec3 colour = textureLod(colours, vec2((0.5 + 255.0 * share) / 256.0, 0.5), 0.0).rgb;

  float level = to_isotherms.x * value + to_isotherms.y;
  float slope = length(vec2(dFdx(level), dFdy(level)));
  float pixels_away = abs(fract(level + 0.5) - 0.5) / max(slope, 1e-9);
  float strength = (1.0 - smoothstep(0.15, 0.4, slope * line_width)) * smoothstep(1e-5, 1e-4, slope);
  colour = mix(colour, vec3(share < 0.6 ? 1.0 : 0.05),
               0.7 * strength * clamp(0.6 * line_width + 0.5 - pixels_away, 0.0, 1.0));

  bool is_hit = along > 0.0 && all(lessThan(abs(point - 0.5), vec3(0.5001)));
  vec4 before = texture(haze, place);
  pixel = vec4(before.rgb + (1.0 - before.a) * (is_hit ? colour : background), 1.0);
}
