#version 330 core
// grid.frag with isotherms, the outlines of regions, and the blocks and warps that own the cells.

in vec2 place;
uniform sampler2D field;
uniform sampler2D colours;
uniform sampler2D owners;
uniform sampler2D shape;  // the share that is solid, and the region's number
// Each map is a gain and then an offset.
uniform vec4 to_field;
uniform vec4 to_owners;
uniform vec2 to_colour;
uniform vec2 to_isotherms;  // they lie on the whole numbers
uniform bool shows_owners;
uniform bool shows_regions;
uniform bool shows_voids;
uniform vec3 background;
uniform float line_width;
out vec4 pixel;

vec3 with_owners(float share) {
  vec2 here = to_owners.xy * place + to_owners.zw;
  vec2 reach = line_width * (dFdx(here) + dFdy(here));
  vec2 owner = texture(owners, here).rg;
  float block_ahead = texture(owners, here + reach).r;
  float block_behind = texture(owners, here - reach).r;

  float hue = 0.618034 * owner.x;
  vec3 colour = 0.7 + 0.2 * cos(6.283185 * (hue + vec3(0.0, 0.3, 0.55)));
  colour *= mix(0.5, 1.12, share) * (mod(owner.y, 2.0) < 0.5 ? 1.0 : 0.8);
  // From afar, the borders would cover thin blocks altogether.
  bool is_near = abs(reach.x) * float(textureSize(owners, 0).x) < 0.5;
  return is_near && (block_ahead != owner.x || block_behind != owner.x) ? vec3(0.03) : colour;
}

float region_at(vec2 here) {
  ivec2 size = textureSize(shape, 0);
  return texelFetch(shape, clamp(ivec2(here * vec2(size)), ivec2(0), size - 1), 0).g;
}

// A void is blank. Its edge is drawn, since the coldest colour is close to the background's.
vec3 with_voids(vec3 colour, vec2 here) {
  float solid = texture(shape, here).r - 0.5;
  float pixels_in = solid / max(length(vec2(dFdx(solid), dFdy(solid))), 1e-6);
  return mix(solid > 0.0 ? colour : background, vec3(0.6),
             clamp(0.6 * line_width + 0.5 - abs(pixels_in), 0.0, 1.0));
}

// An outline, and inside it a faint hatching whose slant tells neighbours apart.
vec3 with_regions(vec3 colour, vec2 here) {
  vec2 reach = 1.3 * line_width * (dFdx(here) + dFdy(here));
  float region = region_at(here);
  if (region_at(here + vec2(reach.x, 0.0)) != region ||
      region_at(here + vec2(0.0, reach.y)) != region) {
    return vec3(0.35, 0.85, 0.95);
  }
  float slant = mod(round(255.0 * region), 2.0) < 0.5 ? 1.0 : -1.0;
  bool is_hatch = mod((gl_FragCoord.x + slant * gl_FragCoord.y) / line_width, 12.0) < 1.5;
  return region > 0.0 && is_hatch ? mix(colour, vec3(0.35, 0.85, 0.95), 0.35) : colour;
}

void main() {
  vec2 here = to_field.xy * place + to_field.zw;
  float value = texture(field, here).r;
  float share = clamp(to_colour.x * value + to_colour.y, 0.0, 1.0);
  vec3 colour = shows_owners ? with_owners(share)
                             : texture(colours, vec2((0.5 + 255.0 * share) / 256.0, 0.5)).rgb;

  float level = to_isotherms.x * value + to_isotherms.y;
  float slope = length(vec2(dFdx(level), dFdy(level)));
  float pixels_away = abs(fract(level + 0.5) - 0.5) / max(slope, 1e-9);
  // No line where they would crowd together, nor on a plateau that happens to lie at a level.
  float strength = (1.0 - smoothstep(0.15, 0.4, slope * line_width)) * smoothstep(1e-5, 1e-4, slope);
  float line = strength * clamp(0.6 * line_width + 0.5 - pixels_away, 0.0, 1.0);
  colour = mix(colour, vec3(share < 0.6 ? 1.0 : 0.05), 0.7 * line);
  if (shows_regions) colour = with_regions(colour, here);
  pixel = vec4(shows_voids ? with_voids(colour, here) : colour, 1.0);
}
