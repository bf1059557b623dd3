// Who may have the page: the tokens, and the names under which a browser may ask.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace laplace::app::web {

enum class Role { controller, viewer };

class Access {
 public:
  // With no names, only this machine's loopback names are accepted. With some, those and any
  // numeric address are too: another site can point a name of its own here, but not a number.
  explicit Access(std::vector<std::string> public_names);

  const std::string& token(Role role) const {
    return role == Role::controller ? controller_token_ : viewer_token_;
  }

  // By the token in what follows a request's "?".
  std::optional<Role> role_for(std::string_view query) const;
  // The values of the two headers. Any port will do, since a tunnel may change it.
  bool accepts(std::string_view host, std::optional<std::string_view> origin) const;

 private:
  std::vector<std::string> public_names_;
  std::string controller_token_;
  std::string viewer_token_;
};

// Whether this is an IPv4 address, or an IPv6 one without its brackets.
bool is_numeric_address(const std::string& text);

}  // namespace laplace::app::web
