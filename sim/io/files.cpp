#include "sim/io/files.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace::io {
namespace {

namespace fs = std::filesystem;

std::string last_error() {
  return std::generic_category().message(errno);
}

[[noreturn]] void fail_to_write(const path& file, std::string_view reason) {
  throw RunError(fmt::format("cannot write {}: {}", file.string(), reason));
}

path folder_of(const path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

}  // namespace

void require_readable(const path& file) {
  if (access(file.c_str(), R_OK) != 0) {
    throw InputError(fmt::format("cannot read {}: {}", file.string(), last_error()));
  }
  if (fs::is_directory(file)) {
    throw InputError(fmt::format("cannot read {}: it is a folder, not a file", file.string()));
  }
}

std::string read_file(const path& file, std::size_t limit) {
  require_readable(file);
  const auto refuse_above_limit = [&](std::uintmax_t size) {
    if (size <= limit) return;
    throw InputError(fmt::format("{} is larger than the {} allowed for such a file", file.string(),
                                 format_bytes(static_cast<double>(limit))));
  };
  std::string bytes;
  if (fs::is_regular_file(file)) {
    refuse_above_limit(fs::file_size(file));
    bytes.reserve(fs::file_size(file));
  }
  std::ifstream in(file, std::ios::binary);
  std::array<char, 65536> block{};
  while (in.read(block.data(), block.size()) || in.gcount() > 0) {
    bytes.append(block.data(), in.gcount());
    refuse_above_limit(bytes.size());
  }
  if (!in.eof()) throw InputError(fmt::format("cannot read {}: {}", file.string(), last_error()));
  return bytes;
}

void require_new(const path& file, bool may_overwrite) {
  if (!fs::is_directory(folder_of(file))) {
    throw InputError(fmt::format("cannot write {}: there is no folder {}", file.string(),
                                 folder_of(file).string()));
  }
  if (!fs::exists(file)) return;
  if (!fs::is_regular_file(file)) {
    throw InputError(fmt::format("cannot write {}: it is not a plain file", file.string()));
  }
  if (!may_overwrite) {
    throw InputError(
        fmt::format("{} exists: choose another name, or pass --overwrite", file.string()));
  }
}

PendingFile::PendingFile(path target)
    : target_(std::move(target)), temporary_(target_.string().append(suffix)) {}

PendingFile::~PendingFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void PendingFile::commit() {
  sync_to_disk(temporary_);
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) fail_to_write(target_, error.message());
  temporary_.clear();
}

OutputStream::OutputStream(std::string name, Handle handle)
    : name_(std::move(name)), handle_(std::move(handle)) {}

OutputStream::OutputStream(const path& file, Mode mode)
    : OutputStream(file.string(),
                   {std::fopen(file.c_str(), mode == Mode::append ? "ab" : "wb"), std::fclose}) {
  if (!handle_) fail();
}

OutputStream OutputStream::standard_output() {
  return {"standard output", Handle(stdout, std::fflush)};
}

void OutputStream::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), handle_.get()) != bytes.size()) fail();
}

void OutputStream::flush() {
  if (std::fflush(handle_.get()) != 0) fail();
}

void OutputStream::fail() const {
  fail_to_write(name_, last_error());
}

void sync_to_disk(const path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_write(file, last_error());
  // Some file systems cannot sync, and say so with EINVAL or ENOTSUP.
  const bool failed = fsync(descriptor) != 0 && errno != EINVAL && errno != ENOTSUP;
  const std::string reason = last_error();
  close(descriptor);
  if (failed) fail_to_write(file, reason);
}

void write_file(const path& file, std::string_view bytes) {
  PendingFile pending(file);
  {
    OutputStream out(pending.temporary(), OutputStream::Mode::replace);
    out.write(bytes);
    out.flush();
  }
  pending.commit();
}

}  // namespace laplace::io
