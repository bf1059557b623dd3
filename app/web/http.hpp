// HTTP and WebSockets, on one thread. There are two routes: "/" is the page, and "/stream" its
// socket.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "app/web/access.hpp"

namespace laplace::app::web {

inline constexpr std::size_t largest_request = 8192;  // in bytes
inline constexpr std::size_t largest_message = 4096;
inline constexpr std::chrono::seconds longest_request{5};
inline constexpr std::chrono::seconds longest_silence{30};
// Beyond these the oldest is dropped, so that connections which say nothing keep nobody out.
inline constexpr std::size_t most_unfinished_requests = 128;

class Socket {
 public:
  virtual ~Socket() = default;

  virtual bool is_sending() const = 0;
  // One at a time.
  virtual void send(std::string message) = 0;
  // SocketHandler::on_close follows, later.
  virtual void close() = 0;
};

// A socket lives from on_open to on_close.
class SocketHandler {
 public:
  virtual ~SocketHandler() = default;

  virtual void on_open(Socket& socket, Role role) = 0;
  virtual void on_message(Socket& socket, std::string_view message) = 0;
  virtual void on_close(Socket& socket) = 0;
  // At a steady rate, while any socket is open.
  virtual void on_tick() = 0;
};

class HttpServer {
 public:
  // Port 0 takes a free one. Throws InputError if it cannot listen there.
  HttpServer(const std::string& address, int port);
  ~HttpServer();

  int port() const;
  bool is_on_loopback() const;

  // Until stop(), which is the only call that another thread may make meanwhile.
  void run(const Access& access, SocketHandler& handler, double tick_seconds);
  void stop();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace laplace::app::web
