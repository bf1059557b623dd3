// `laplace render --lesson`: a picture of each step of a lesson, for slides.
#include "app/cli/picture_options.hpp"
#include "app/console/failure.hpp"
#include "app/film/frame_writer.hpp"
#include "app/film/lesson_studio.hpp"

namespace laplace::app {
namespace {

struct Shot {
  LessonStep step;
  std::filesystem::path file;
};

// "tiling-01.png"; and among several lessons, "03-tiling-01.png".
std::vector<Shot> shots_in_folder(const Course& course, const std::filesystem::path& folder) {
  const std::vector<int> places = course.asked_for();
  std::vector<Shot> shots;
  for (const int place : places) {
    const std::string order = places.size() > 1 ? fmt::format("{:02}-", place + 1) : "";
    int number = 0;
    for (const LessonStep& step : steps_of(course, place)) {
      shots.push_back({step, folder / fmt::format("{}{}-{:02}.png", order,
                                                  course.lessons[place].name, ++number)});
    }
  }
  return shots;
}

std::vector<Shot> plan_shots(const Course& course, const RenderOptions& options) {
  const std::filesystem::path& out = options.out;
  const std::string ending = lower_case(out.extension().string());
  std::vector<Shot> shots = shots_in_folder(course, out);
  if (std::filesystem::is_directory(out)) return shots;
  if (ending.empty()) {
    if (std::filesystem::exists(out)) throw InputError(out.string() + " is not a folder");
    return shots;
  }
  if (ending != ".png") {
    throw InputError(fmt::format(
        "{}: --lesson makes pictures, so give --out a folder, F_%02d.png, or F.png for one",
        out.string()));
  }
  const FrameWriter names(out, options.overwrite);
  for (int k = 0; k < std::ssize(shots); ++k) shots[k].file = names.name_of_frame(k);
  if (names.keeps_every_frame() || shots.size() == 1) return shots;
  note(fmt::format("this is one picture of {}: for all, give --out a folder", shots.size()));
  const Lesson& lesson = course.lessons[course.first];
  return {{{course.first, lesson.own_page, std::nullopt}, out}};
}

}  // namespace

int render_lesson_command(const RenderOptions& options) {
  constexpr int usual_frames = 10;
  const render::Size size = picture_size(options);
  const auto [course, machine] = open_lessons(options);
  const std::vector<Shot> shots = plan_shots(course, options);
  const std::optional<Recording> recording = recording_to_show(options.recorded, machine);
  const std::filesystem::path folder = shots.front().file.parent_path();
  if (!options.out.has_extension()) std::filesystem::create_directories(folder);
  for (const Shot& shot : shots) io::require_new(shot.file, options.overwrite);

  LessonStudio studio(course, {size, machine, options.interop != "off", options.theme == "light",
                               options.frames.value_or(usual_frames)});
  report_hand_over(studio.model().stage.hand_over(), options);
  if (recording) studio.model().measurements.use(*recording);
  if (options.recorded.empty() && machine.opencl_device() != nullptr)
    studio.model().measurements.fill_gaps_of(machine);
  std::vector<std::string> files;
  for (const Shot& shot : shots) {
    io::write_file(shot.file, encode_png(studio.shoot(shot.step)), options.overwrite);
    note("wrote " + files.emplace_back(shot.file));
  }
  if (options.json) {
    Json report{{"lesson", course.lessons[course.first].name}, {"pictures", files}};
    if (recording) report["recorded_on"] = recording->device();
    print(json_text(report));
  }
  return exit_success;
}

}  // namespace laplace::app
