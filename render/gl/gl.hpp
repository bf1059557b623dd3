// Owning wrappers for OpenGL objects. All need a current context, and throw RunError on failure.
#pragma once

#include <string_view>
#include <utility>

#include <glm/vec3.hpp>

#include "render/size.hpp"
#include "sim/core/error.hpp"

namespace laplace::render::gl {

using Name = unsigned;

// Loads OpenGL 3.3 with glad, once a context is current. Throws RunError if it is not there.
using Function = void (*)();
void load_functions(Function (*find)(const char* name));

// After a reset of the GPU a context draws nothing. It says so only if it was created to.
class ContextLost : public RunError {
 public:
  using RunError::RunError;
};

// Throws if any GL call since the last check has failed, or the context is lost.
void check(std::string_view doing);

// Waits for the drawing to end, and checks it.
void finish();

enum class Kind {
  buffer,
  texture,
  framebuffer,
  renderbuffer,
  vertex_array,
  program,
  vertex_shader,
  fragment_shader
};

class Object {
 public:
  explicit Object(Kind kind);
  Object(Object&& other) noexcept : kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(kind_, other.kind_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~Object();

  Name name() const { return name_; }

 private:
  Kind kind_;
  Name name_ = 0;
};

// Linked from two files of shaders/.
class Program {
 public:
  Program(std::string_view vertex_file, std::string_view fragment_file);

  void use() const;
  int uniform(const char* name) const;
  // Binds the texture to a unit, and the sampler to that.
  void bind(const char* sampler, int unit, const Object& texture) const;

 private:
  Object program_{Kind::program};
};

// Bound, smoothly filtered and clamped at its edges, but with no storage yet.
Object make_texture();

// One float a texel, copied from a buffer within OpenGL.
class FloatTexture {
 public:
  void load(Name buffer, Size size);

  Size size() const { return size_; }
  const Object& texture() const { return texture_; }

 private:
  Object texture_ = make_texture();
  Size size_;
};

// Where a view draws: a rectangle of a framebuffer.
struct Area {
  Name framebuffer = 0;
  int left = 0;
  int bottom = 0;
  Size size;
  float line_width = 1;  // of a thin line, in pixels

  bool is_empty() const { return size.width <= 0 || size.height <= 0; }
  void select() const;
  // Selects it too. The depth is cleared along with the colour.
  void clear(glm::vec3 colour) const;
};

// A picture has bytes and a depth buffer, as a window does.
enum class Pixels { picture, floats };

// A texture to draw into.
class Target {
 public:
  Target(Size size, Pixels pixels);

  Size size() const { return size_; }
  Area area() const { return {framebuffer_.name(), 0, 0, size_}; }
  const Object& texture() const { return texture_; }

 private:
  Size size_;
  Object texture_ = make_texture();
  Object depth_{Kind::renderbuffer};
  Object framebuffer_{Kind::framebuffer};
};

// Runs the current program over the whole viewport; its vertex shader is screen.vert.
void fill_viewport(const Object& vertex_array);

}  // namespace laplace::render::gl
