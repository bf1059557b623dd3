#include "app/web/http.hpp"

#include <list>
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <fmt/format.h>

#include "assets/embedded.hpp"
#include "sim/core/error.hpp"

namespace laplace::app::web {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;
using Request = http::request<http::empty_body>;
// Beast's templates are compiled once for each type of callback, so there are only these.
using OnDone = std::function<void(error_code)>;
using OnBytes = std::function<void(error_code, std::size_t)>;

// NOLINTBEGIN(misc-no-recursion): each callback starts the next operation, and returns

template <class Text>
std::string_view view_of(const Text& text) {
  return {text.data(), text.size()};
}

void close_quietly(tcp::socket& socket) {
  error_code was_closed;
  socket.close(was_closed);  // NOLINT(bugprone-unused-return-value): it repeats the argument
}

class WebSocket final : public Socket, public std::enable_shared_from_this<WebSocket> {
 public:
  WebSocket(tcp::socket socket, SocketHandler& handler)
      : stream_(std::move(socket)), handler_(handler) {}

  void open(const Request& request, Role role) {
    stream_.set_option(websocket::stream_base::timeout{longest_request, longest_silence, true});
    stream_.read_message_max(largest_message);
    stream_.auto_fragment(false);
    stream_.binary(true);
    stream_.async_accept(request, OnDone([self = shared_from_this(), role](error_code error) {
                           if (error) return;
                           self->handler_.on_open(*self, role);
                           self->read();
                         }));
  }

  bool is_sending() const override { return !outgoing_.empty(); }

  void send(std::string message) override {
    outgoing_ = std::move(message);
    stream_.async_write(asio::buffer(outgoing_),
                        OnBytes([self = shared_from_this()](error_code error, std::size_t) {
                          if (error) return self->close();
                          self->outgoing_.clear();
                        }));
  }

  void close() override { close_quietly(stream_.next_layer()); }

 private:
  void read() {
    incoming_.clear();
    stream_.async_read(
        incoming_, OnBytes([self = shared_from_this()](error_code error, std::size_t size) {
          if (error) {
            self->close();
            return self->handler_.on_close(*self);
          }
          self->handler_.on_message(
              *self, {static_cast<const char*>(self->incoming_.data().data()), size});
          self->read();
        }));
  }

  websocket::stream<tcp::socket, false> stream_;
  SocketHandler& handler_;
  boost::beast::flat_buffer incoming_;
  std::string outgoing_;
};

// One request and its answer, within one deadline.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, const Access& access, SocketHandler& handler)
      : socket_(std::move(socket)),
        deadline_(socket_.get_executor(), longest_request),
        access_(access),
        handler_(handler) {}

  void start() {
    deadline_.async_wait(OnDone([weak = weak_from_this()](error_code) {
      if (const auto self = weak.lock()) self->drop();
    }));
    parser_.header_limit(largest_request);
    http::async_read(socket_, buffer_, parser_,
                     OnBytes([self = shared_from_this()](error_code error, std::size_t) {
                       if (!error) return self->route(self->parser_.get());
                       self->refuse(http::status::bad_request,
                                    "The request is malformed, or too large.");
                     }));
  }

  void drop() { close_quietly(socket_); }

 private:
  bool is_from_here(const Request& request) const {
    const std::size_t origins = request.count(http::field::origin);
    return request.count(http::field::host) == 1 && origins <= 1 &&
           access_.accepts(
               view_of(request[http::field::host]),
               origins == 0 ? std::nullopt : std::optional(view_of(request[http::field::origin])));
  }

  void route(const Request& request) {
    if (!is_from_here(request))
      return refuse(http::status::forbidden, "This host name or origin is not Laplace's own.");
    const std::string_view target = view_of(request.target());
    const std::string_view path = target.substr(0, target.find('?'));
    const auto role = access_.role_for(target.substr(std::min(path.size() + 1, target.size())));
    if (!role) {
      return refuse(http::status::forbidden,
                    "The token is missing or wrong. Use the whole address that Laplace printed.");
    }
    if (request.method() != http::verb::get)
      return refuse(http::status::method_not_allowed, "Only GET is allowed.");
    if (path == "/stream" && websocket::is_upgrade(request))
      return std::make_shared<WebSocket>(std::move(socket_), handler_)->open(request, *role);
    if (path != "/") return refuse(http::status::not_found, "There is nothing here.");
    answer(http::status::ok, "text/html; charset=utf-8", embedded_web().front().content);
  }

  void refuse(http::status status, std::string_view reason) {
    answer(status, "text/plain; charset=utf-8", fmt::format("{}\n", reason));
  }

  void answer(http::status status, const char* type, std::string_view body) {
    answer_ = {status, 11, std::string(body)};
    answer_.set(http::field::content_type, type);
    answer_.set(http::field::cache_control, "no-store");
    answer_.set("Referrer-Policy", "no-referrer");
    answer_.set("X-Content-Type-Options", "nosniff");
    answer_.set("Content-Security-Policy",
                "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
                "img-src data:; connect-src 'self' ws:; frame-ancestors 'none'");
    answer_.keep_alive(false);
    answer_.prepare_payload();
    http::async_write(
        socket_, answer_,
        OnBytes([self = shared_from_this()](error_code, std::size_t) { self->drop(); }));
  }

  tcp::socket socket_;
  asio::steady_timer deadline_;
  const Access& access_;
  SocketHandler& handler_;
  boost::beast::flat_buffer buffer_{largest_request};
  http::request_parser<http::empty_body> parser_;
  http::response<http::string_body> answer_;
};

}  // namespace

// It stands between the sockets and their handler, to tick only while there are some.
class HttpServer::Loop final : SocketHandler {
 public:
  Loop(const std::string& address, int port) try : acceptor_(io_, endpoint_of(address, port)) {
  } catch (const boost::system::system_error& error) {
    throw InputError(
        fmt::format("cannot listen on {}, port {}: {}", address, port, error.code().message()));
  }

  tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

  void run(const Access& access, SocketHandler& handler, double tick_seconds) {
    access_ = &access;
    handler_ = &handler;
    tick_ = std::chrono::duration_cast<std::chrono::nanoseconds>(
        std::chrono::duration<double>(tick_seconds));
    accept();
    io_.run();
  }

  void stop() { io_.stop(); }

 private:
  static tcp::endpoint endpoint_of(const std::string& address, int port) {
    return {asio::ip::make_address(address), static_cast<std::uint16_t>(port)};
  }

  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      // NOLINTNEXTLINE(bugprone-unused-return-value): it repeats the argument
      if (!error) socket.set_option(tcp::no_delay(true), error);
      if (error) {
        // As when the process has no file descriptor left.
        retry_.expires_after(tick_);
        return retry_.async_wait(OnDone([this](error_code) { accept(); }));
      }
      exchanges_.remove_if([](const auto& exchange) { return exchange.expired(); });
      if (exchanges_.size() == most_unfinished_requests) {
        exchanges_.front().lock()->drop();
        exchanges_.pop_front();
      }
      SocketHandler& handler = *this;
      const auto exchange = std::make_shared<Exchange>(std::move(socket), *access_, handler);
      exchanges_.push_back(exchange);
      exchange->start();
      accept();
    });
  }

  void on_open(Socket& socket, Role role) override {
    handler_->on_open(socket, role);
    if (open_sockets_++ == 0) on_tick();
  }

  void on_message(Socket& socket, std::string_view message) override {
    handler_->on_message(socket, message);
  }

  void on_close(Socket& socket) override {
    handler_->on_close(socket);
    --open_sockets_;
  }

  void on_tick() override {
    ticker_.expires_at(std::max(ticker_.expiry() + tick_, std::chrono::steady_clock::now()));
    ticker_.async_wait(OnDone([this](error_code was_replaced) {
      if (was_replaced || open_sockets_ == 0) return;
      handler_->on_tick();
      on_tick();
    }));
  }

  asio::io_context io_{1};
  tcp::acceptor acceptor_;
  asio::steady_timer ticker_{io_};
  asio::steady_timer retry_{io_};
  std::chrono::nanoseconds tick_{};
  const Access* access_ = nullptr;
  SocketHandler* handler_ = nullptr;
  std::list<std::weak_ptr<Exchange>> exchanges_;
  int open_sockets_ = 0;
};

// NOLINTEND(misc-no-recursion)

HttpServer::HttpServer(const std::string& address, int port)
    : loop_(std::make_unique<Loop>(address, port)) {}

HttpServer::~HttpServer() = default;

int HttpServer::port() const {
  return loop_->endpoint().port();
}

bool HttpServer::is_on_loopback() const {
  return loop_->endpoint().address().is_loopback();
}

void HttpServer::run(const Access& access, SocketHandler& handler, double tick_seconds) {
  loop_->run(access, handler, tick_seconds);
}

void HttpServer::stop() {
  loop_->stop();
}

}  // namespace laplace::app::web
