#pragma once

#include <filesystem>

#include <sys/types.h>

#include "render/gl/capture.hpp"
#include "sim/io/files.hpp"

namespace laplace::app {

// Pipes pictures to ffmpeg, with no shell between. The movie appears whole or not at all.
class Movie {
 public:
  // Throws InputError if there is no ffmpeg.
  Movie(const std::filesystem::path& file, render::Size size, int frames_per_second,
        bool may_overwrite);
  Movie(const Movie&) = delete;
  Movie& operator=(const Movie&) = delete;
  ~Movie();

  // These throw RunError if ffmpeg fails. Its own reasons go to stderr.
  void add(const render::Picture& picture);
  void finish();

 private:
  // Returns whether ffmpeg ended well.
  bool close_and_wait();
  [[noreturn]] void fail() const;

  io::PendingFile pending_;
  int pipe_ = -1;
  pid_t ffmpeg_ = 0;
};

}  // namespace laplace::app
