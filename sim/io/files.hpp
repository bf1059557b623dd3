// Reading whole files, and writing them so that no reader ever sees half of one.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace laplace::io {

using std::filesystem::path;

// Throws InputError, with the reason, unless `file` is a file that can be read.
void require_readable(const path& file);

// Throws InputError if the file is larger than `limit`.
std::string read_file(const path& file, std::size_t limit);

// Throws InputError if writing `file` would replace one without leave, or its folder is missing.
void require_new(const path& file, bool may_overwrite);

// A file under a temporary name. It is removed unless commit() gives it its real one.
class PendingFile {
 public:
  static constexpr std::string_view suffix = ".partial";

  explicit PendingFile(path target);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const path& temporary() const { return temporary_; }
  void commit();

 private:
  path target_;
  path temporary_;
};

// A stream on which every failure is a RunError that names the file.
class OutputStream {
 public:
  enum class Mode { replace, append };

  OutputStream(const path& file, Mode mode);
  static OutputStream standard_output();

  void write(std::string_view bytes);
  void flush();

 private:
  using Handle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  OutputStream(std::string name, Handle handle);
  [[noreturn]] void fail() const;

  std::string name_;
  Handle handle_;
};

// Waits until the file, or a folder's list of files, is on the disk.
void sync_to_disk(const path& file);

void write_file(const path& file, std::string_view bytes);

}  // namespace laplace::io
