// A message is four bytes that give the length of a JSON header, the header, and then the JPEG and
// the PNGs that it lists. The page answers each with "shown".
#include "app/web/server.hpp"

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "app/web/addresses.hpp"
#include "app/web/flow_control.hpp"
#include "app/web/http.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/stopwatch.hpp"

namespace laplace::app::web {
namespace {

constexpr double seconds_per_frame = 1.0 / 32;
constexpr int most_controllers = 8;
constexpr int most_viewers = 100;
constexpr std::size_t most_waiting_inputs = 1024;

std::string pack_message(Json header, const Patch& patch) {
  std::string pictures(patch.jpeg);
  if (!patch.is_empty()) {
    Json lossless = Json::array();
    for (const auto& [tile, png] : patch.lossless) {
      lossless.push_back({tile, png.size()});
      pictures += png;
    }
    header["picture"] = {{"width", patch.size.width}, {"height", patch.size.height},
                         {"side", tile_side},         {"jpeg", patch.jpeg.size()},
                         {"lossy", patch.lossy},      {"lossless", lossless}};
  }
  const std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string message;
  for (const int shift : {24, 16, 8, 0}) message += static_cast<char>(text.size() >> shift);
  return message + text + pictures;
}

}  // namespace

class Server::Pages final : SocketHandler {
 public:
  Pages(const ServeOptions& options, JpegEncoder encode_jpeg)
      : picture_(std::move(encode_jpeg)),
        http_(options.address, options.port.value_or(0)),
        endpoint_{options.address, http_.port(), http_.is_on_loopback()},
        access_(options.address == ServeOptions().address ? std::vector<std::string>()
                                                          : names_of_this_machine()),
        thread_([this, sink = current_message_sink()] { run(sink); }) {}
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  ~Pages() override {
    std::unique_lock lock(mutex);
    report["ended"] = true;
    ++report_version;
    changed.wait_for(lock, std::chrono::seconds(1), [&] { return count == 0; });
    lock.unlock();
    http_.stop();
    thread_.join();
  }

  void announce() const { web::announce(endpoint_, access_); }

  // Shared with the other threads.
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<int> count = 0;
  std::optional<render::Picture> newest;
  Json report = Json::object();
  std::int64_t report_version = 1;
  std::vector<Input> inputs;
  bool is_woken = false;

 private:
  struct Page {
    Socket* socket;
    Role role;
    FlowControl flow;
    std::vector<TiledPicture::Held> tiles;
    std::int64_t report = 0;  // the version that it has
    std::int64_t tick = 0;    // at which it was last served
    bool is_closing = false;

    void close() {
      socket->close();
      is_closing = true;
    }
  };

  // The simulation goes on whatever happens here.
  void run(const MessageSink& sink) {
    const MessageScope messages(sink);
    try {
      http_.run(access_, *this, seconds_per_frame);
    } catch (const std::exception&) {
      warn("the page is no longer served: " + describe_current_error());
      count = 0;
    }
  }

  std::list<Page>::iterator find(const Socket& socket) {
    return std::ranges::find(pages_, &socket, &Page::socket);
  }

  void tell_of(std::optional<Input> input) {
    const std::lock_guard lock(mutex);
    count = static_cast<int>(pages_.size());
    if (input && inputs.size() < most_waiting_inputs) inputs.push_back(std::move(*input));
    is_woken = true;
    changed.notify_all();
  }

  // A controller's oldest page may be at the end of a link that is gone, so it makes room.
  void on_open(Socket& socket, Role role) override {
    const auto is_alike = [&](const Page& page) { return page.role == role && !page.is_closing; };
    const auto alike = std::ranges::count_if(pages_, is_alike);
    if (role == Role::controller && alike == most_controllers)
      std::ranges::find_if(pages_, is_alike)->close();
    Page& page =
        *pages_.insert(role == Role::viewer ? pages_.end() : first_viewer(), {&socket, role});
    if (role == Role::viewer && alike == most_viewers) return page.close();
    send(page, pack_message({{"controls", role == Role::controller}}, {}));
    tell_of({});
  }

  std::list<Page>::iterator first_viewer() {
    return std::ranges::find(pages_, Role::viewer, &Page::role);
  }

  void on_message(Socket& socket, std::string_view message) override {
    Page& page = *find(socket);
    if (message == "shown")
      return page.flow.note_shown(clock_.seconds()) ? serve(page) : page.close();
    std::optional<Input> input =
        page.role == Role::controller ? parse_input(message) : std::nullopt;
    if (!input) return page.close();
    tell_of(std::move(input));
  }

  // No button may stay down.
  void on_close(Socket& socket) override {
    const bool had_control = find(socket)->role == Role::controller;
    pages_.erase(find(socket));
    tell_of(had_control ? std::optional<Input>(PointerInput{}) : std::nullopt);
  }

  void on_tick() override {
    ++tick_;
    std::unique_lock lock(mutex);
    std::optional<render::Picture> picture = std::exchange(newest, std::nullopt);
    if (std::exchange(report_version_, report_version) != report_version) report_ = report;
    lock.unlock();
    if (picture) picture_.show(std::move(*picture), clock_.seconds());
    for (Page& page : pages_) {
      if (page.flow.waited(clock_.seconds()) > longest_silence.count()) page.close();
      serve(page);
    }
  }

  // Viewers get every second frame.
  void serve(Page& page) {
    const double now = clock_.seconds();
    if (page.is_closing || tick_ < page.tick + (page.role == Role::viewer ? 2 : 1) ||
        page.socket->is_sending() || !page.flow.is_ready(now))
      return;
    Json header = Json::object();
    if (std::exchange(page.report, report_version_) != report_version_) header["report"] = report_;
    const Patch patch = picture_.patch(page.tiles, now);
    if (header.empty() && patch.is_empty() && !page.flow.needs_heartbeat(now)) return;
    page.tick = tick_;
    send(page, pack_message(std::move(header), patch));
  }

  void send(Page& page, std::string message) {
    page.flow.note_sent(message.size(), clock_.seconds());
    page.socket->send(std::move(message));
  }

  WallStopwatch clock_;
  std::list<Page> pages_;  // the controllers first
  TiledPicture picture_;
  Json report_;
  std::int64_t report_version_ = 0;
  std::int64_t tick_ = 2;
  HttpServer http_;
  Endpoint endpoint_;
  Access access_;
  std::thread thread_;
};

Server::Server(const ServeOptions& options, JpegEncoder encode_jpeg) {
  if (!is_numeric_address(options.address)) {
    throw InputError("--listen " + options.address +
                     ": give a numeric address of this machine, or 0.0.0.0 for all of them");
  }
  pages_ = std::make_unique<Pages>(options, std::move(encode_jpeg));
}

Server::~Server() = default;

void Server::announce() const {
  pages_->announce();
}

bool Server::is_watched() const {
  return pages_->count > 0;
}

void Server::show(render::Picture picture) {
  const std::lock_guard lock(pages_->mutex);
  pages_->newest = std::move(picture);
}

void Server::report(const Json& changes) {
  const std::lock_guard lock(pages_->mutex);
  const Json before = pages_->report;
  pages_->report.update(changes);
  if (pages_->report != before) ++pages_->report_version;
}

std::optional<std::vector<Input>> Server::take_input(double seconds) {
  std::unique_lock lock(pages_->mutex);
  pages_->changed.wait_for(lock, std::chrono::duration<double>(seconds),
                           [&] { return pages_->is_woken; });
  if (!std::exchange(pages_->is_woken, false)) return std::nullopt;
  return std::exchange(pages_->inputs, {});
}

void Server::wake() {
  const std::lock_guard lock(pages_->mutex);
  pages_->is_woken = true;
  pages_->changed.notify_all();
}

}  // namespace laplace::app::web
