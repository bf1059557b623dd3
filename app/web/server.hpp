// Sends the newest picture and report to every page, and collects the input. It has a thread of
// its own, and any other may call it.
#pragma once

#include <memory>
#include <vector>

#include "app/web/input.hpp"
#include "app/web/serve_options.hpp"
#include "app/web/tiled_picture.hpp"
#include "sim/run/report.hpp"

namespace laplace::app::web {

class Server {
 public:
  // Throws InputError if it cannot listen. With no encoder there must be no pictures.
  Server(const ServeOptions& options, JpegEncoder encode_jpeg);
  // Gives the pages a second to take the last report.
  ~Server();

  // Prints the addresses, and how to reach them.
  void announce() const;

  bool is_watched() const;
  void show(render::Picture picture);
  // For the page to show around the picture. The keys that are not named keep their values.
  void report(const Json& changes);

  // Waits for some, or for a page to open, or for wake(). Nothing if the time runs out first.
  std::optional<std::vector<Input>> take_input(double seconds);
  void wake();

 private:
  class Pages;
  std::unique_ptr<Pages> pages_;
};

}  // namespace laplace::app::web
