#pragma once

#include <filesystem>

namespace laplace::io {

// Keeps a second run out of a folder. The system drops the lock when the process ends, however it
// ends. On a file system with no locks, it warns and protects nothing.
class FolderLock {
 public:
  // Makes the folder. Throws InputError if it is in use, and RunError if it cannot be written to.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  bool try_once();

  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace laplace::io
