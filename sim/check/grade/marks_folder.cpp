#include "sim/check/grade/marks_folder.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "sim/check/exchange.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/io/files.hpp"

namespace laplace::check::grading {
namespace {

constexpr const char* marks_file = "marks.csv";
constexpr const char* leaderboard_file = "leaderboard.html";
constexpr const char* feedback_folder = "feedback";
constexpr std::string_view feedback_start = "Laplace's feedback on ";

bool starts_a_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
  const auto signs = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  return std::ranges::any_of(signs, [&](const char* sign) { return text.starts_with(sign); });
}

// An apostrophe keeps a spreadsheet from running the text. Where the list separator is a semicolon,
// a spreadsheet starts a cell after each one, so those get it too.
std::string csv_text(std::string_view text) {
  std::string line = printable(text, 2000);
  std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  std::string cell;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if ((at == 0 || line[at - 1] == ';') && starts_a_formula(std::string_view(line).substr(at)))
      cell += '\'';
    cell.append(line[at] == '"' ? 2 : 1, line[at]);
  }
  return cell.find_first_of(",;\"") == not_found ? cell : '"' + cell + '"';
}

std::string main_message(const Report& report) {
  if (!report.findings.empty()) {
    const Finding& first = report.findings[0];
    const std::string line = first.line > 0 ? fmt::format("Line {}: ", first.line) : "";
    return line + printable(first.message, 400);
  }
  return report.not_checked.empty() ? "" : "Not checked: " + printable(report.not_checked[0], 400);
}

std::string feedback_text(const Mark& mark, const ClassMarks& marks) {
  std::string text =
      fmt::format("{}{}\n\nStudent: {}\n", feedback_start, marks.exercise, mark.student);
  if (!mark.file.empty()) text += fmt::format("File:    {}\n", mark.file);
  text += fmt::format("Result:  {}\n", mark.status());
  if (mark.rank > 0) text += fmt::format("Rank:    {}\n", mark.rank);
  for (const std::string& sentence : mark.notes) text += '\n' + sentence + '\n';
  if (!mark.file.empty()) text += '\n' + to_text(mark.report, mark.source);
  return text;
}

std::string file_name_for(std::string_view student) {
  std::size_t length = std::min<std::size_t>(student.size(), 120);
  while (length < student.size() && !starts_utf8_character(student[length])) --length;
  std::string name(student.substr(0, length));
  const auto is_among = [](std::string_view letters) {
    return [letters](char letter) { return letters.find(letter) != not_found; };
  };
  std::ranges::replace_if(name, is_among("/\\:*?\"<>|"), '_');
  if (name.empty() || is_among(" .-=+@~")(name[0])) name.insert(0, "_");
  return name;
}

bool is_feedback(const std::filesystem::path& file) {
  if (!is_regular_file(file) || file.extension() != ".txt") return false;
  std::string start(feedback_start.size(), ' ');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start == feedback_start;
}

bool holds_text(const std::filesystem::path& file, const std::string& text) {
  return is_regular_file(file) && file_size(file) == text.size() &&
         io::read_file(file, text.size()) == text;
}

// The lecturer may have added to an earlier run's files, so whatever would change is kept. So is
// the feedback of a student who is no longer in the class, which would pass for this run's.
void set_aside_earlier(const std::map<std::string, std::string>& fresh,
                       const std::filesystem::path& out) {
  namespace fs = std::filesystem;
  std::vector<fs::path> outdated;
  for (const auto& [name, text] : fresh) {
    if (fs::exists(out / name) && !holds_text(out / name, text)) outdated.emplace_back(name);
  }
  for (const auto& entry : fs::directory_iterator(out / feedback_folder)) {
    const fs::path name = feedback_folder / entry.path().filename();
    if (!fresh.contains(name) && is_feedback(entry.path())) outdated.push_back(name);
  }
  if (outdated.empty()) return;
  int number = 1;
  const auto aside = [&] { return out / "earlier" / std::to_string(number); };
  while (fs::exists(aside())) ++number;
  for (const fs::path& name : outdated) {
    fs::create_directories((aside() / name).parent_path());
    fs::rename(out / name, aside() / name);
  }
  note(fmt::format("The earlier files that differ are now in {}.", aside().string()));
}

}  // namespace

void prepare_marks_folder(const GradeRequest& request) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path feedback = request.out / feedback_folder;
  if (fs::equivalent(request.out, request.submissions, error) ||
      fs::equivalent(feedback, request.submissions, error)) {
    throw InputError(fmt::format(
        "--out {} would write among the submissions: choose another folder", request.out.string()));
  }
  if (fs::is_directory(request.out, error)) {
    io::require_new(request.out / marks_file, request.overwrite);
    io::require_new(request.out / leaderboard_file, request.overwrite);
  }
  if (!request.overwrite && fs::is_directory(feedback, error) && !fs::is_empty(feedback)) {
    throw InputError(fmt::format("{} holds files: choose another folder, or pass --overwrite",
                                 feedback.string()));
  }
  fs::create_directories(feedback, error);
  if (error || access(request.out.c_str(), W_OK) != 0 || access(feedback.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("cannot write in {}: {}", request.out.string(),
                                 error ? error.message() : "it is not writable"));
  }
}

void name_feedback_files(std::vector<Mark>& marks) {
  std::set<std::string> taken;
  for (Mark& mark : marks) {
    const std::string wanted = file_name_for(mark.student);
    std::string name = wanted;
    for (int count = 2; !taken.insert(lower_case(name)).second; ++count)
      name = fmt::format("{} ({})", wanted, count);
    mark.feedback = fmt::format("{}/{}.txt", feedback_folder, name);
  }
}

void write_marks_folder(const ClassMarks& marks, const GradeRequest& request) {
  // By name marks.csv comes last, so where it exists the rest does.
  std::map<std::string, std::string> files{{leaderboard_file, leaderboard_page(marks)},
                                           {marks_file, marks_as_csv(marks)}};
  for (const Mark& mark : marks.marks) files[mark.feedback] = feedback_text(mark, marks);
  if (request.overwrite) set_aside_earlier(files, request.out);
  for (const auto& [name, text] : files)
    io::write_file(request.out / name, text, request.overwrite);
}

std::vector<std::string> kinds_of(const std::vector<Finding>& findings) {
  std::vector<std::string> kinds;
  for (const Finding& finding : findings) {
    if (std::ranges::count(kinds, finding.kind) == 0) kinds.push_back(finding.kind);
  }
  return kinds;
}

std::string marks_as_csv(const ClassMarks& marks) {
  // Excel needs the byte-order mark to read UTF-8. A script that does not expect it gets it in the
  // first column's name, so that column is one that no script needs.
  std::string csv =
      "\xef\xbb\xbfnumber,student,id,passed,status,findings,message,advice,rate,unit,rank,late,"
      "file,notes,feedback\r\n";
  int number = 0;
  for (const Mark& mark : marks.marks) {
    const Report& report = mark.report;
    const auto joined = [](const std::vector<std::string>& words) {
      return csv_text(fmt::to_string(fmt::join(words, " ")));
    };
    csv += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n", ++number,
                       csv_text(mark.student), csv_text(mark.id), report.passed(), mark.status(),
                       joined(kinds_of(report.findings)), csv_text(main_message(report)),
                       joined(kinds_of(report.advice)),
                       report.rate ? fmt::format("{:.0f}", report.rate->per_second) : "",
                       report.rate ? csv_text(report.rate->unit + "/s") : "",
                       mark.rank > 0 ? std::to_string(mark.rank) : "", mark.is_late,
                       csv_text(mark.file), joined(mark.notes), csv_text(mark.feedback));
  }
  return csv;
}

nlohmann::ordered_json marks_as_json(const ClassMarks& marks) {
  using Object = nlohmann::ordered_json;
  Object students = Object::array();
  for (const Mark& mark : marks.marks) {
    Object row{{"student", mark.student}, {"id", mark.id}};
    row.update(to_json(mark.report));
    row.erase("exercise");
    row.erase("subject");
    row.update({{"passed", mark.report.passed()},
                {"status", mark.status()},
                {"rank", mark.rank > 0 ? Object(mark.rank) : Object()},
                {"late", mark.is_late},
                {"file", mark.file.empty() ? Object() : Object(mark.file)},
                {"notes", mark.notes},
                {"feedback", mark.feedback}});
    students.push_back(std::move(row));
  }
  return {{"exercise", marks.exercise}, {"passed", marks.count("passed")}, {"students", students}};
}

}  // namespace laplace::check::grading
