// The names of this machine, and the lines that tell a user how to reach the page.
#pragma once

#include <string>
#include <vector>

#include "app/web/access.hpp"

namespace laplace::app::web {

// Its host name, and the full form of that if there is one.
std::vector<std::string> names_of_this_machine();

struct Endpoint {
  std::string address;
  int port = 0;
  bool is_on_loopback = true;
};

void announce(const Endpoint& endpoint, const Access& access);

}  // namespace laplace::app::web
