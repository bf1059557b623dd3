#version 330 core
// One strip of the mesh an instance, made from the vertex number alone.

uniform mat4 clip_from_world;
uniform sampler2D potential;
uniform int squares;  // along a side
uniform float reach;

out vec2 across;  // from -1 to 1
out float depth;
out float shade;

// A cubic B-spline through four bilinear samples, so that contours have no corners.
float smooth_potential(vec2 place) {
  vec2 size = vec2(textureSize(potential, 0));
  vec2 texel = place * size - 0.5;
  vec2 f = fract(texel);
  vec2 g = 1.0 - f;
  vec2 w1 = 2.0 / 3.0 - 0.5 * f * f * (2.0 - f);
  vec2 w3 = f * f * f / 6.0;
  vec2 lower = g * g * g / 6.0 + w1;
  vec2 a = (floor(texel) - 0.5 + w1 / lower) / size;
  vec2 b = (floor(texel) + 1.5 + w3 / (1.0 - lower)) / size;
  return mix(mix(textureLod(potential, b, 0.0).r, textureLod(potential, vec2(a.x, b.y), 0.0).r, lower.x),
             mix(textureLod(potential, vec2(b.x, a.y), 0.0).r, textureLod(potential, a, 0.0).r, lower.x),
             lower.y);
}

// In proportion near the rim, and then ever less, so that a point mass's well stays in view.
float height(float value) {
  return -1.05 * value / (1.0 + 0.5 * value);
}

void main() {
  vec2 place = vec2(gl_VertexID / 2, gl_InstanceID + gl_VertexID % 2) / float(squares);
  across = 2.0 * place - 1.0;
  depth = smooth_potential(place);
  gl_Position = clip_from_world * vec4(reach * across, height(depth), 1.0);

  float near = 0.5 / float(squares);
  vec2 rise = vec2(height(smooth_potential(place + vec2(near, 0.0))),
                   height(smooth_potential(place + vec2(0.0, near)))) - height(depth);
  vec3 normal = normalize(vec3(-rise, 2.0 * reach * near));
  shade = 0.65 + 0.35 * dot(normal, normalize(vec3(-0.5, -0.3, 0.8)));
}
