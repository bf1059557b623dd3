
#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "app/teach/lesson.hpp"
#include "sim/bench/machine.hpp"
#include "sim/core/build.hpp"
#include "sim/core/text.hpp"
#include "sim/device/device.hpp"
#include "sim/device/opencl/survey.hpp"
#include "sim/io/series/run_folder.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/io/source.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {
namespace {

// The same facts for people and for scripts.
struct Listing {
  std::string text;
  Json json;
};

void list_devices(Listing& listing) {
  listing.text += "\nDevices\n";
  const auto add = [&](const Device& device, const std::string& detail, const std::string& fault) {
    listing.text += fmt::format("  {:<14}{}, {}{}\n", device.id(), device.name, detail,
                                fault.empty() ? "" : "; unusable: " + fault);
    listing.json["devices"].push_back(
        {{"id", device.id()}, {"name", device.name}, {"available", fault.empty()}});
    if (!fault.empty()) listing.json["devices"].back()["reason"] = fault;
  };
  add(cpu_device(), fmt::format("{} threads", default_thread_count()), "");
  for (const Device& gpu : survey_cuda().gpus) {
    add(gpu,
        fmt::format("sm_{}, {} multiprocessors, {}, double precision at 1/{} of single's speed",
                    gpu.capability, gpu.multiprocessors,
                    format_bytes(static_cast<double>(gpu.memory_bytes)),
                    single_to_double_ratio(gpu)),
        why_unusable(gpu));
  }
  if (survey_cuda().gpus.empty()) {
    listing.text += fmt::format("  {:<14}unavailable: {}\n", "cuda", survey_cuda().why_none);
  }
  for (const Device& device : opencl::survey().devices) {
    const OpenClTraits& traits = device.traits;
    add(device,
        fmt::format("{}, {} compute units, {}, blocks of up to {}, {}",
                    traits.is_gpu ? "a GPU" : "not a GPU", device.multiprocessors,
                    format_bytes(static_cast<double>(device.memory_bytes)), traits.most_threads,
                    traits.has_double ? "single and double precision" : "single precision only"),
        traits.fault);
    listing.json["devices"].back().update({{"gpu", traits.is_gpu}, {"double", traits.has_double}});
  }
  for (const std::string& fault : opencl::survey().faults)
    listing.text += fmt::format("  {:<14}unavailable: {}\n", "opencl", fault);
  listing.json["opencl_faults"] = opencl::survey().faults;
}

void list_kernels(Listing& listing, std::string_view problem, const std::vector<KernelInfo>& all) {
  listing.text += fmt::format("\nKernels for {}\n", problem);
  for (const KernelInfo& kernel : all) {
    std::string reason = kernel.processor() == Processor::cuda ? Machine{}.why_no_gpu() : "";
    if (kernel.is_wrong) reason = "wrong on purpose, so only in the window";
    listing.text += fmt::format("  {:<14}{}\n", kernel.name, kernel.idea);
    Json entry{{"problem", problem},
               {"name", kernel.name},
               {"lesson", kernel.idea},
               {"available", reason.empty()},
               {"opencl",
                kernel.runs_on(Processor::opencl) && opencl::survey().first_device() != nullptr}};
    if (!reason.empty()) {
      listing.text += entry["opencl"] == true
                          ? fmt::format("  {:<14}(here with --device opencl)\n", "")
                          : fmt::format("  {:<14}(unavailable: {})\n", "", reason);
      entry["reason"] = reason;
    }
    listing.json["kernels"].push_back(entry);
  }
}

void list_lessons(Listing& listing) {
  listing.text += "\nLessons\n";
  for (const Lesson& lesson : open_course().lessons) {
    listing.text += fmt::format("  {:<20}{}\n", lesson.name, lesson.title);
    listing.json["lessons"].push_back({{"name", lesson.name}, {"title", lesson.title}});
  }
}

void list_scenes(Listing& listing) {
  listing.text += "\nScenes\n";
  for (const std::string& name : io::built_in_scenes()) {
    const Scene scene = io::open_source(name).scene;
    listing.text += fmt::format("  {:<20}{} ({})\n", name, scene.title, describe_size(scene));
    listing.json["scenes"].push_back(
        {{"name", name}, {"title", scene.title}, {"problem", problem_name(scene)}});
  }
}

Listing describe_machine() {
  Listing listing{
      fmt::format("Laplace {}, {} build, {} MPI\n", LAPLACE_VERSION,
                  LAPLACE_HAS_CUDA ? "CUDA" : "CPU", LAPLACE_HAS_MPI ? "with" : "without"),
      {{"version", LAPLACE_VERSION},
       {"cuda", LAPLACE_HAS_CUDA != 0},
       {"mpi", LAPLACE_HAS_MPI != 0}}};
  list_devices(listing);
  list_kernels(listing, "gravity", gravity_kernels());
  list_kernels(listing, "heat", heat_kernels());
  list_scenes(listing);
  list_lessons(listing);
  return listing;
}

Listing describe_source(const InfoOptions& options) {
  io::Source source = io::open_source(options.source, options.overrides);
  Listing listing;
  const auto add = [&](const std::string& key, const Json& value) {
    listing.text +=
        fmt::format("{:<12}{}\n", key, value.is_string() ? value.get<std::string>() : value.dump());
    listing.json[key] = value;
  };
  add("problem", problem_name(source.scene));
  // Reading the file settles the size and the units.
  std::optional<gravity::Bodies> bodies;
  if ((!io::input_file(source).empty() || !io::component_files(source).empty()) &&
      (source.snapshot.empty() || source.scene.gravity() != nullptr)) {
    io::Start start = io::load_on_cpu(source);
    source.scene.problem = start.scene.problem;
    if (auto* found = std::get_if<gravity::Bodies>(&start.state.matter)) bodies = std::move(*found);
  }
  std::string scene_text = io::stored_scene_text(source.scene);
  if (!source.snapshot.empty()) {
    const io::SnapshotHeader header = io::read_snapshot_header(source.snapshot);
    if (std::filesystem::is_directory(options.source)) {
      add("snapshots", io::list_snapshots(options.source).size());
    }
    add("snapshot", source.snapshot.string());
    add("step", header.clock.step);
    add("time", header.clock.time);
    scene_text = header.scene;
  }
  if (const auto* heat = source.scene.heat()) {
    add("cells", heat->shape());
  } else {
    add("n", source.scene.gravity()->n);
  }
  if (bodies) add("mass", bodies->total_mass());
  listing.text += "\n" + scene_text;
  listing.json["scene"] = scene_text;
  return listing;
}

}  // namespace

int info_command(const InfoOptions& options) {
  const Listing listing = options.source.empty() ? describe_machine() : describe_source(options);
  print(options.json ? json_text(listing.json) : listing.text);
  return exit_success;
}

}  // namespace laplace::app
