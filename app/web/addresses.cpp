#include "app/web/addresses.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>

#include <fmt/format.h>
#include <netdb.h>
#include <unistd.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"

namespace laplace::app::web {
namespace {

std::string own_host_name() {
  std::array<char, 256> name{};
  if (gethostname(name.data(), name.size() - 1) != 0) throw RunError("this machine has no name");
  return name.data();
}

// A name that a shell would take for more is left out.
std::string name_from(const char* variable) {
  const char* value = std::getenv(variable);
  const std::string name = value != nullptr ? value : "";
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || std::strchr("._-", c); };
  return std::ranges::all_of(name, is_plain) ? name : "";
}

// A job's node is reached through the machine from which the job was submitted.
std::string tunnel_to(const std::string& address, int port) {
  const std::string user = name_from("USER").empty() ? "" : name_from("USER") + "@";
  const std::string submitter = name_from("SLURM_SUBMIT_HOST");
  const std::string host = own_host_name();
  const std::string jump =
      submitter.empty() || submitter == host ? "" : fmt::format("-J {}{} ", user, submitter);
  return fmt::format("ssh -L {0}:{1}:{0} -N {2}{3}{4}", port, address, jump, user, host);
}

}  // namespace

std::vector<std::string> names_of_this_machine() {
  std::vector names{own_host_name()};
  const addrinfo wanted{.ai_flags = AI_CANONNAME};
  addrinfo* found = nullptr;
  if (getaddrinfo(names[0].c_str(), nullptr, &wanted, &found) != 0) return names;
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  if (found->ai_canonname != nullptr) names.emplace_back(found->ai_canonname);
  return names;
}

void announce(const Endpoint& endpoint, const Access& access) {
  const auto& [address, port, is_on_loopback] = endpoint;
  const bool is_everywhere = address == "0.0.0.0" || address == "::";
  std::string own = address.find(':') == std::string::npos ? address : "[" + address + "]";
  if (is_everywhere) own = "127.0.0.1";
  const auto url = [&](const std::string& host, Role role) {
    return fmt::format("http://{}:{}/?token={}", host, port, access.token(role));
  };
  note("serving " + url(own, Role::controller));
  note("view only " + url(is_everywhere ? names_of_this_machine().back() : own, Role::viewer));
  note("from another machine, first run: " + tunnel_to(own, port));
  if (is_on_loopback) return;
  warn(
      fmt::format("--listen {} opens the page to the network, with no encryption: whoever can "
                  "read the traffic gets the tokens",
                  address));
}

}  // namespace laplace::app::web
