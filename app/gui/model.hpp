// What the panel, the views, the keys and the pointer read and change.
#pragma once

#include <filesystem>
#include <future>
#include <set>
#include <variant>

#include "app/gui/history.hpp"
#include "app/gui/kit/imgui_layer.hpp"
#include "app/gui/measurements.hpp"
#include "app/gui/stage/stage.hpp"
#include "app/teach/code.hpp"
#include "app/teach/lesson.hpp"
#include "app/teach/listing.hpp"

namespace laplace::app {

struct Lecture {
  std::vector<Lesson> lessons;
  int place = 0;              // the open lesson, or the last one that was
  bool is_open = false;       // whether the scene is that lesson's
  std::optional<int> row;     // of its comparison, if one has been chosen
  std::optional<int> failed;  // a lesson that would not open, for the clicker to get past
  int page = 0;               // of the open lesson
  // What `laplace check` says of the slide's source. Not valid unless the slide asks for that.
  std::shared_future<std::vector<MarkedLine>> findings;
  bool overflows = false;  // whether the last frame had to scroll the page

  const Lesson* lesson() const { return is_open ? &lessons[place] : nullptr; }
  // Null on the page with the scene.
  const Slide* slide() const {
    if (!is_open) return nullptr;
    const std::optional<Slide>& shown = lessons[place].pages[page];
    return shown ? &*shown : nullptr;
  }
};

// What the code views remember.
struct Reader {
  // These lapse when another kernel, row or precision is in question.
  struct Picks {
    int header = 0;
    std::string compared_with;  // a kernel's or an experiment's name
    std::optional<int> entry;
    int hovered_line = 0;  // of the source beside the PTX; 0 for none
    int clicked_line = 0;
    std::optional<Range> source_to_reveal;
    std::optional<Range> ptx_to_reveal;
    std::set<View> seen;

    bool is_first_sight_of(View view) { return seen.insert(view).second; }
  };

  std::string path;
  std::string about;  // says what is in question
  Code user_code;     // as it was last shown
  std::optional<std::vector<PtxEntry>> entries;
  Picks picks;
};

enum class PanelTab { speed, physics, look };

struct Tools {
  struct Draft {
    std::string running;  // the formula that the scene has
    std::string text;
  };

  std::map<std::string, Draft> drafts;  // by key
  double brush_radius = 0.05;           // as a share of the picture's height
  std::string material;                 // that the brush paints; empty for heat and cold
  double thrown_mass = 0.1;             // as a share of all the rest
};

struct Model {
  Window* window;  // null where a lesson is drawn into pictures, which have no controls
  Worker& worker;
  Stage& stage;
  std::filesystem::path save_folder;

  Status status;
  History history;
  Measurements measurements;
  Lecture lecture;
  // What a file holds, once the worker has looked. Not valid if no file is being opened.
  std::future<std::variant<io::Source, Course>> file_to_open;
  // Of the last scene asked for, and what puts things back if that does not open.
  std::future<live::Reply> opening;
  std::function<void()> undo_opening;
  int awaited_openings = 0;  // what the status counts once it is of that scene
  Reader reader;
  // The files of users' kernels, by kernel name. The code views follow any change to one.
  std::map<std::string, Code, std::less<>> user_code;
  std::map<std::string, const KernelFile*> loaded_versions;  // that the figures are of
  Tools tools;
  std::optional<Message> message;
  WallStopwatch since_message;

  UiStyle ui_style;
  View shown_view = View::picture;
  PanelTab panel_tab = PanelTab::speed;
  bool shows_panel = true;
  bool shows_lesson = false;  // in the panel, in place of the controls
  bool shows_keys = false;
  bool wants_screenshot = false;
  bool shows_recording_with_lessons = false;  // from the first that is opened
  int pages_to_scroll = 0;                    // through the code, in this frame

  // With the controls in the panel, the window shows the scene even on a slide.
  const Slide* shown_slide() const { return shows_lesson ? lecture.slide() : nullptr; }
  bool has_controls() const { return window != nullptr; }

  // Whether a lesson is open, and the status is still of the scene before it.
  bool awaits_lesson_scene() const {
    return lecture.is_open && (opening.valid() || status.openings < awaited_openings);
  }

  void say(Message text) {
    message = std::move(text);
    since_message.start();
  }
};

}  // namespace laplace::app
