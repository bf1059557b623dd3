// Finding the solution among one student's files.
#include <algorithm>
#include <cctype>
#include <deque>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/check/grade/students.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace::check::grading {
namespace {

constexpr std::size_t largest_source = std::size_t{1} << 20U;
constexpr std::size_t most_source_bytes = std::size_t{16} << 20U;
constexpr std::size_t most_entries = 20'000;
constexpr std::size_t most_zips = 32;
constexpr std::size_t most_names_listed = 5;

struct Source {
  Entry entry;
  std::string path;   // where it is put for checking
  std::string place;  // where it is in the export
  const Piece* piece = nullptr;
  std::string bytes;
  bool defines_function = false;

  std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }
  bool is_cuda() const { return extension_of(name()) == ".cu"; }
};

// Also without the zero bytes of UTF-16.
std::string bare_code(std::string text) {
  std::erase(text, '\0');
  std::string code;
  for (std::size_t at = 0; at < text.size();) {
    if (text.compare(at, 2, "//") == 0) {
      at = text.find_first_of("\r\n", at);
    } else if (text.compare(at, 2, "/*") == 0) {
      at = std::min(text.find("*/", at + 2), text.size()) + 2;
      code += ' ';
    } else {
      code += text[at++];
    }
  }
  return code;
}

// Whether the name is followed by parameters and a body. A declaration or a call does not count.
bool has_definition(const std::string& bytes, std::string_view function) {
  const std::string code = bare_code(bytes);
  const auto next = [&](std::size_t at) {
    return std::min(code.find_first_not_of(" \t\r\n", at), code.size());
  };
  for (std::size_t at = code.find(function); at != not_found; at = code.find(function, at)) {
    const auto before = static_cast<unsigned char>(at == 0 ? ' ' : code[at - 1]);
    at = next(at + function.size());
    if (std::isalnum(before) != 0 || before == '_' || code[at] != '(') continue;
    int depth = 0;
    for (; at < code.size() && code[at] != ';'; ++at) {
      depth += code[at] == '(' ? 1 : code[at] == ')' ? -1 : 0;
      if (depth == 0) break;
    }
    if (depth == 0 && code[next(at + 1)] == '{') return true;
  }
  return false;
}

bool is_named_as_spare(std::string_view path) {
  std::string words = lower_case(path);
  std::ranges::replace_if(words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return std::ranges::any_of(split(words, ' '), [](std::string_view word) {
    return is_among(word, {"backup", "bak", "old", "skeleton", "starter", "template"});
  });
}

// The rule that docs/marking.md states. The greatest wins.
auto preference(const Source& source, std::string_view function) {
  std::string stem = lower_case(stem_of(source.name()));
  std::ranges::replace(stem, '-', '_');
  return std::tuple(source.piece->named.attempt, source.defines_function, source.is_cuda(),
                    source.piece->named.upload, !is_named_as_spare(source.path),
                    stem == lower_case(function), -std::ranges::count(source.path, '/'));
}

// Whether only the files' names speak for the chosen one.
bool is_rival(const Source& other, const Source& chosen) {
  return other.defines_function && other.bytes != chosen.bytes &&
         other.piece->named.attempt == chosen.piece->named.attempt;
}

std::string list_some(const std::vector<std::string>& names) {
  const std::size_t shown = std::min(names.size(), most_names_listed);
  return fmt::format("{}{}", fmt::join(names.begin(), names.begin() + std::ptrdiff_t(shown), ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

// A step of a path that stays in its folder, and that any file system takes.
std::string safe_step(std::string_view name) {
  constexpr std::size_t longest = 200;
  if (name.empty() || name == "." || name == "..") return "file";
  return std::string(name.substr(name.size() - std::min(name.size(), longest)));
}

class HandInReader {
 public:
  HandInReader(const Student& student, std::string_view function) : function_(function) {
    for (const Piece& piece : student.pieces) {
      hand_in_.is_late = hand_in_.is_late || piece.named.is_late;
      const bool is_file = !piece.entry.is_container();
      waiting_.push_back(
          {piece.entry, is_file ? safe_step(piece.named.own_name) : "", piece.place, &piece});
    }
    // Breadth first, so that a huge folder of libraries cannot hide the solution beside it.
    for (; !waiting_.empty(); waiting_.pop_front()) visit(waiting_.front());
    std::ranges::stable_partition(sources_, &Source::is_cuda);  // first call on the bytes allowed
    std::vector<Source> readable;
    for (Source& source : sources_) {
      if (read(source)) readable.push_back(std::move(source));
    }
    sources_ = std::move(readable);
  }

  HandIn choose() {
    std::vector<const Source*> candidates;
    for (const Source& source : sources_) {
      if (!source.piece->is_shared && (source.is_cuda() || source.defines_function)) {
        candidates.push_back(&source);
      } else if (!source.piece->is_shared) {
        others_.push_back(source.place);
      }
    }
    hand_in_.has_unreadable_files = !unreadable_.empty();
    if (!unreadable_.empty())
      hand_in_.notes.push_back(fmt::format("Could not read {}.", list_some(unreadable_)));
    if (candidates.empty()) {
      if (!others_.empty()) {
        hand_in_.notes.push_back(fmt::format("There is no .cu file, and no definition of {} in {}.",
                                             function_, list_some(others_)));
      }
      if (hand_in_.notes.empty()) hand_in_.notes.emplace_back("No file was handed in.");
      return hand_in_;
    }
    std::ranges::stable_sort(candidates, [&](const Source* a, const Source* b) {
      const auto order = preference(*a, function_) <=> preference(*b, function_);
      return order != 0 ? order > 0 : is_before_by_name(stem_of(b->path), stem_of(a->path));
    });
    take(*candidates[0]);
    std::vector<std::string> passed_over;
    for (std::size_t i = 1; i < candidates.size(); ++i) passed_over.push_back(candidates[i]->place);
    hand_in_.is_in_doubt = candidates.size() > 1 && is_rival(*candidates[1], *candidates[0]);
    if (!passed_over.empty()) {
      hand_in_.notes.push_back(
          fmt::format("Checked {}, and not {}.", hand_in_.place, list_some(passed_over)));
    }
    return hand_in_;
  }

 private:
  void refuse(const Source& source, std::string_view reason) {
    unreadable_.push_back(fmt::format("{} ({})", source.place, reason));
  }

  void visit(const Source& source) {
    const std::string extension = extension_of(source.name());
    if (source.entry.kind == Entry::Kind::refused) {
      refuse(source, source.entry.refusal);
    } else if (source.entry.is_container()) {
      open(source);
    } else if (is_among(extension, {"", ".c", ".cc", ".cpp", ".cu", ".cuda", ".cuh", ".cxx", ".h",
                                    ".hh", ".hpp", ".hxx", ".inc", ".inl", ".txt"})) {
      sources_.push_back(source);
    } else if (extension.starts_with(".tar") ||
               is_among(extension, {".7z", ".gz", ".rar", ".tgz"})) {
      refuse(source, "only zips are opened, so unpack it first");
    } else {
      others_.push_back(source.place);
    }
  }

  void open(const Source& source) {
    if (source.entry.kind == Entry::Kind::zip) {
      if (++zips_ > most_zips || zip_bytes_ > largest_inner_zip)
        return refuse(source, "the zips are too many or too large");
      // A larger one is never held in memory.
      if (source.entry.size <= largest_inner_zip) zip_bytes_ += source.entry.size;
    }
    try {
      const std::vector<Entry> inside = source.entry.list();
      const std::size_t room = most_entries - entries_;
      if (inside.size() > room) refuse(source, "there are too many files");
      const std::string folder = source.path.empty() ? "" : source.path + '/';
      for (std::size_t i = 0; i < std::min(inside.size(), room); ++i, ++entries_) {
        const Entry& entry = inside[i];
        waiting_.push_back(
            {entry, folder + safe_step(entry.name), source.place + '/' + entry.name, source.piece});
      }
    } catch (const InputError& error) {
      refuse(source, error.what());
    }
  }

  bool read(Source& source) {
    try {
      if (source_bytes_ >= most_source_bytes) throw InputError("there is too much source");
      source_bytes_ += source.entry.size <= largest_source ? source.entry.size : 0;
      source.bytes = source.entry.read(largest_source);
      source.defines_function = has_definition(source.bytes, function_);
      return true;
    } catch (const InputError& error) {
      // A built program or a large log is no loss.
      if (is_among(extension_of(source.name()), {"", ".txt"})) {
        others_.push_back(source.place);
      } else {
        refuse(source, error.what());
      }
      return false;
    }
  }

  // Of two headers with one path, it gets the one handed in with it, or else the latest.
  void take(const Source& solution) {
    hand_in_.solution = solution.path;
    hand_in_.place = solution.place;
    hand_in_.is_late = solution.piece->named.is_late;
    std::vector<const Source*> order;
    order.reserve(sources_.size());
    for (const Source& source : sources_) order.push_back(&source);
    std::ranges::stable_sort(order, {}, [&](const Source* source) {
      const PlatformName& named = source->piece->named;
      return std::tuple(source == &solution, source->piece == solution.piece,
                        named.attempt == solution.piece->named.attempt, named.attempt,
                        named.upload);
    });
    for (const Source* source : order) {
      if (source->piece->named.upload != 0 && !source->piece->entry.is_container())
        hand_in_.files[without_upload_count(source->path)] = source->bytes;
      hand_in_.files[source->path] = source->bytes;
    }
  }

  std::string_view function_;
  std::deque<Source> waiting_;
  std::vector<Source> sources_;
  std::vector<std::string> others_;
  std::vector<std::string> unreadable_;
  std::size_t entries_ = 0;
  std::size_t zips_ = 0;
  std::size_t zip_bytes_ = 0;
  std::size_t source_bytes_ = 0;
  HandIn hand_in_;
};

}  // namespace

HandIn read_hand_in(const Student& student, std::string_view function) {
  return HandInReader(student, function).choose();
}

}  // namespace laplace::check::grading
