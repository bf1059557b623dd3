// Owning wrappers for OpenGL objects. All need a current context, and throw RunError on failure.
#pragma once

#include <string_view>
#include <utility>

#include "render/size.hpp"

namespace laplace::render::gl {

using Name = unsigned;
using Loader = void (*(*)(const char*))();

// Once a context is current.
void load(Loader loader);

// Throws if any GL call since the last check has failed.
void check(std::string_view doing);

// Waits for the drawing to end, and checks it.
void finish();

enum class Kind {
  buffer,
  texture,
  framebuffer,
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

enum class Pixels { bytes, floats };

// A texture to draw into.
class Target {
 public:
  Target(Size size, Pixels pixels);

  Size size() const { return size_; }
  Name framebuffer() const { return framebuffer_.name(); }
  const Object& texture() const { return texture_; }

 private:
  Size size_;
  Object texture_ = make_texture();
  Object framebuffer_{Kind::framebuffer};
};

// Where a view draws: a framebuffer, from a column to its right edge.
struct Area {
  Name framebuffer = 0;
  int left = 0;
  Size size;

  void select() const;
};

// Runs the current program over the whole viewport; its vertex shader is screen.vert.
void fill_viewport(const Object& vertex_array);

}  // namespace laplace::render::gl
