#include "sim/gravity/opencl/pair_sums.hpp"

#include <fmt/format.h>

#include "sim/device/kernel_file.hpp"

namespace laplace::gravity {
namespace {

// One kernel of a .cl file in kernels/, compiled for each Want when that is first asked for.
class KernelVariants {
 public:
  KernelVariants(const OpenClBodies& bodies, std::string_view name, Precision precision,
                 opencl::Macros macros = {})
      : bodies_(bodies), name_(name), precision_(precision), macros_(std::move(macros)) {}

  opencl::Source source(Want want) const {
    opencl::Macros macros = macros_;
    macros["WANTS_FORCE"] = want != Want::potential ? 1 : 0;
    macros["WANTS_POTENTIAL"] = want != Want::acceleration ? 1 : 0;
    opencl::Source text = opencl::built_in_source(fmt::format("sim/gravity/kernels/{}.cl", name_),
                                                  bodies_.queue.device(), precision_, macros);
    // Scaled distances never come near them, and minding them costs rsqrt three instructions.
    text.options += " -cl-denorms-are-zero";
    return text;
  }

  // Calls it for the bodies before `end`, over a few times `group` sources in each launch.
  void launch(Want want, int end, int group, const opencl::Geometry& geometry,
              const opencl::Buffer& out, Pacer& pacer) {
    std::optional<opencl::Kernel>& kernel = kernels_.at(static_cast<std::size_t>(want));
    if (!kernel) kernel.emplace(bodies_.queue, source(want), name_);
    const double squared = bodies_.softening * bodies_.softening;
    precision_ == Precision::float32 ? kernel->set(4, static_cast<float>(squared))
                                     : kernel->set(4, squared);
    kernel->set(5, out);
    pacer.in_slices(divide_up(bodies_.sources, group), [&](LongRange groups) {
      kernel
          ->with(bodies_.points, end, static_cast<int>(groups.begin * group),
                 static_cast<int>(std::min<std::int64_t>(groups.end * group, bodies_.sources)))
          .launch(geometry);
    });
  }

 private:
  OpenClBodies bodies_;
  std::string name_;
  Precision precision_;
  opencl::Macros macros_;
  std::array<std::optional<opencl::Kernel>, 3> kernels_;
};

class PlainOpenClSum final : public OpenClSum {
 public:
  PlainOpenClSum(const OpenClBodies& bodies, std::string_view name, Block block,
                 Precision precision)
      : bodies_(bodies), block_(block), kernels_(bodies, name, precision) {}

  void run(Want want, Pacer& pacer) override { run_for({0, bodies_.count}, want, pacer); }

  void run_for(Range targets, Want want, Pacer& pacer) {
    if (targets.size() == 0) return;
    kernels_.launch(want, targets.end, tile_size,
                    {{divide_up(targets.size(), block_.x), 1}, block_, {targets.begin, 0}},
                    bodies_.sums, pacer);
  }

 private:
  OpenClBodies bodies_;
  Block block_;
  KernelVariants kernels_;
};

class OpenClRegisters final : public OpenClSum {
 public:
  OpenClRegisters(const OpenClBodies& bodies, const Placement& placement)
      : bodies_(bodies),
        block_(placement.block),
        rows_(choose_rows(placement.device, bodies)),
        kernels_(bodies, "registers", placement.precision, {{"BLOCK", block_.x}}),
        row_totals_(bodies.queue, sizeof(ForceSum<double>) * rows_ * bodies.count),
        add_rows_(bodies.queue, kernels_.source(Want::acceleration), "add_rows") {}

  void run(Want want, Pacer& pacer) override {
    if (bodies_.sources == 0) return;
    kernels_.launch(want, bodies_.count, rows_ * tile_size,
                    {{divide_up(bodies_.count, held * block_.x), rows_}, block_}, row_totals_,
                    pacer);
    add_rows_.with(row_totals_, rows_, 4 * bodies_.count, bodies_.sums)
        .launch_over(4 * bodies_.count);
  }

  int bodies_per_thread() const override { return held; }

 private:
  static constexpr int held = 4;

  // Enough threads to fill the device several times over.
  static int choose_rows(const Device& device, const OpenClBodies& bodies) {
    const auto wanted = static_cast<int>(3072 * device.relative_size());
    return std::max(1, std::min(divide_up(wanted, divide_up(bodies.count, held)),
                                divide_up(bodies.sources, tile_size)));
  }

  OpenClBodies bodies_;
  Block block_;
  int rows_;
  KernelVariants kernels_;
  opencl::Buffer row_totals_;
  opencl::Kernel add_rows_;
};

// `tiled` sums for the tracers, and what the file does not.
class OpenClFileSum final : public OpenClSum {
 public:
  OpenClFileSum(const OpenClBodies& bodies, const Placement& placement)
      : bodies_(bodies),
        file_(*placement.kernel.file),
        block_(placement.block),
        built_in_(bodies, "tiled", {std::min(64, placement.device.traits.most_threads)},
                  Precision::float32),
        points_(bodies.queue, sizeof(Point<float>) * bodies.sources, opencl::safety_margin),
        found_(bodies.queue, sizeof(Point<float>) * bodies.sources, opencl::safety_margin),
        copy_points_(load_body_loop(bodies.queue, Precision::float32, "copy_points")) {
    if (file_.has(KernelFunction::forces)) add_part(Want::acceleration, "forces");
    if (file_.has(KernelFunction::potential)) add_part(Want::potential, "potential");
  }

  void run(Want want, Pacer& pacer) override {
    const int count = bodies_.sources;
    if (count == 0) return;
    copy_points_.with(count, bodies_.points, points_).launch_over(count);
    for (auto& [part, kernels] : parts_) {
      if (want != part && want != Want::both) continue;
      kernels[0]
          .with(count, points_, static_cast<float>(bodies_.softening), found_)
          .launch({{divide_up(count, block_.x * file_.per_thread[0]), 1}, block_});
      kernels[1].with(count, found_, bodies_.sums).launch_over(count);
    }
    for (const Want part : {Want::acceleration, Want::potential}) {
      if (want == part || want == Want::both)
        built_in_.run_for({parts_.contains(part) ? count : 0, bodies_.count}, part, pacer);
    }
  }

  int bodies_per_thread() const override { return file_.per_thread[0]; }

 private:
  void add_part(Want part, const std::string& name) {
    parts_.emplace(part,
                   std::array{opencl::load_users_kernel(bodies_.queue, file_.text, file_.path, name,
                                                        file_.shared_bytes),
                              load_body_loop(bodies_.queue, Precision::float32, "take_" + name)});
  }

  OpenClBodies bodies_;
  const KernelFile& file_;
  Block block_;
  PlainOpenClSum built_in_;
  opencl::Buffer points_, found_;
  opencl::Kernel copy_points_;
  std::map<Want, std::array<opencl::Kernel, 2>> parts_;  // the user's, and what takes its results
};

}  // namespace

std::unique_ptr<OpenClSum> make_opencl_sum(const OpenClBodies& bodies, const Placement& placement) {
  if (placement.kernel.file != nullptr) return std::make_unique<OpenClFileSum>(bodies, placement);
  if (placement.kernel.name == "registers")
    return std::make_unique<OpenClRegisters>(bodies, placement);
  return std::make_unique<PlainOpenClSum>(bodies, placement.kernel.name, placement.block,
                                          placement.precision);
}

opencl::Kernel load_body_loop(opencl::Queue& queue, Precision precision, const std::string& name) {
  return {queue, opencl::built_in_source("sim/gravity/opencl/bodies.cl", queue.device(), precision),
          name};
}

}  // namespace laplace::gravity
