#include "app/web/access.hpp"

#include <algorithm>
#include <array>

#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace::app::web {
namespace {

std::string random_token() {
  std::array<unsigned char, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw RunError("cannot make a random token");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

// In a time that does not tell how much of a guess was right.
bool is_token(std::string_view guess, const std::string& token) {
  return guess.size() == token.size() &&
         CRYPTO_memcmp(guess.data(), token.data(), token.size()) == 0;
}

std::string name_in(std::string_view host) {
  const std::size_t colon = host.find_last_not_of("0123456789");
  if (colon != std::string_view::npos && host[colon] == ':') host = host.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return lower_case(host);
}

}  // namespace

bool is_numeric_address(const std::string& text) {
  in6_addr address{};
  return inet_pton(AF_INET, text.c_str(), &address) == 1 ||
         inet_pton(AF_INET6, text.c_str(), &address) == 1;
}

Access::Access(std::vector<std::string> public_names)
    : public_names_(std::move(public_names)),
      controller_token_(random_token()),
      viewer_token_(random_token()) {
  for (std::string& name : public_names_) name = lower_case(name);
}

std::optional<Role> Access::role_for(std::string_view query) const {
  constexpr std::string_view key = "&token=";
  const std::string fields = fmt::format("&{}&", query);
  const std::size_t at = fields.find(key);
  if (at == std::string::npos) return std::nullopt;
  const std::string_view rest = std::string_view(fields).substr(at + key.size());
  for (const Role role : {Role::controller, Role::viewer}) {
    if (is_token(rest.substr(0, rest.find('&')), token(role))) return role;
  }
  return std::nullopt;
}

bool Access::accepts(std::string_view host, std::optional<std::string_view> origin) const {
  if (origin && lower_case(*origin) != "http://" + lower_case(host)) return false;
  const std::string name = name_in(host);
  if (name == "127.0.0.1" || name == "localhost" || name == "::1") return true;
  return !public_names_.empty() &&
         (is_numeric_address(name) || std::ranges::count(public_names_, name) > 0);
}

}  // namespace laplace::app::web
