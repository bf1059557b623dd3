// The picture of `laplace run --serve`. OpenGL starts only once a page is open.
#include <mutex>
#include <thread>

#include "app/cli/run_monitor.hpp"
#include "app/gui/kit/imgui_layer.hpp"
#include "app/gui/stage/stage.hpp"
#include "app/gui/window/browser_window.hpp"
#include "render/gl/capture.hpp"
#include "sim/core/error.hpp"
#include "sim/run/live/worker.hpp"

namespace laplace::app {
namespace {

class DrawnRun final : public RunPictures {
 public:
  explicit DrawnRun(web::Server& server) : server_(server), thread_([this] { run(); }) {}
  DrawnRun(const DrawnRun&) = delete;
  DrawnRun& operator=(const DrawnRun&) = delete;

  ~DrawnRun() override {
    is_ending_ = true;
    server_.wake();
    thread_.join();
  }

  void show(Simulation& simulation, const Diagnostics& readings) override {
    // Bodies may have merged, or --refine gone on to its next grid.
    if (std::exchange(status_.work, simulation.work_per_step()) != status_.work) {
      status_.scene = simulation.scene();
      status_.placement = status_.subject = simulation.placement();
      if (status_.is_gravity()) {
        const State state = simulation.state();
        if (status_.openings == 0) status_.framing = framing_of(status_.scene, state);
        status_.heavy_bodies = find_heavy_bodies(state);
      }
      status_.openings = 1;
      ++status_.loads;
    }
    status_.now = simulation.clock();
    status_.readings = readings;
    filling_.status = status_;
    simulation.draw(filling_.frames.matter, status_.framing);
    const std::lock_guard lock(mutex_);
    std::swap(filling_, newest_);
    has_new_ = true;
    server_.wake();
  }

 private:
  void run() {
    try {
      draw_until_the_end();
    } catch (const std::exception&) {
      server_.report(
          {{"has_picture", false}, {"remark", "There is no picture: " + describe_current_error()}});
    }
  }

  bool take(Update& update) {
    const std::lock_guard lock(mutex_);
    if (has_new_) std::swap(update, newest_);
    return std::exchange(has_new_, false);
  }

  void draw_until_the_end() {
    BrowserWindow window(server_, std::nullopt, [this] { return is_ending_.load(); });
    ImguiLayer imgui(window);
    Stage stage(true);
    Update shown;
    server_.report({{"has_picture", true}});
    for (bool is_last = false; !is_last;) {
      is_last = is_ending_;
      const WallStopwatch frame;
      if (take(shown)) stage.show(shown.status, shown.frames);
      imgui.compose({scale_without_panel}, [&] {
        const ImGuiIO& io = ImGui::GetIO();
        stage.compose({0, 0, io.DisplaySize.x, io.DisplaySize.y}, shown.status, std::nullopt, "");
        if (stage.box().is_empty()) return;
        if (ImGui::IsAnyMouseDown()) stage.drag(io.MouseDelta);
        if (io.MouseWheel != 0) stage.zoom_by_wheel(io.MouseWheel, io.MousePos);
      });
      stage.draw(window.area().framebuffer);
      window.area().select();
      ImguiLayer::draw();
      window.present();
      // The GPU is the run's for at least three quarters of the time.
      if (!is_ending_)
        std::this_thread::sleep_for(
            std::chrono::duration<double>(std::clamp(3 * frame.seconds(), 0.02, 0.5)));
      if (!window.wait_for_input(0) && !has_new()) window.wait_for_input(3600);
      window.take_keys();
    }
  }

  bool has_new() {
    const std::lock_guard lock(mutex_);
    return has_new_;
  }

  web::Server& server_;
  Status status_;
  Update filling_;
  std::mutex mutex_;
  Update newest_;
  bool has_new_ = false;
  std::atomic<bool> is_ending_ = false;
  std::thread thread_;
};

}  // namespace

web::JpegEncoder jpeg_encoder() {
  return render::encode_jpeg;
}

std::unique_ptr<RunPictures> make_run_pictures(web::Server& server) {
  return std::make_unique<DrawnRun>(server);
}

}  // namespace laplace::app
