#pragma once

#include <optional>
#include <string>

namespace laplace::app::web {

struct ServeOptions {
  std::optional<int> port;  // none without --serve; 0 for a free one
  std::string address = "127.0.0.1";
};

}  // namespace laplace::app::web
