#include "sim/io/series/folder_lock.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/core/error.hpp"
#include "sim/core/log.hpp"

namespace laplace::io {

// NFS locks only files that are open for writing, so the folder itself cannot be the lock.
FolderLock::FolderLock(const std::filesystem::path& folder) : file_(folder / ".laplace.lock") {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw RunError(fmt::format("cannot write to {}: {}", folder.string(), error.message()));
  while (!try_once()) close(descriptor_);
}

// Fails if the last holder removed the file between its opening and its locking here.
bool FolderLock::try_once() {
  const std::string folder = file_.parent_path();
  descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    throw RunError(
        fmt::format("cannot write to {}: {}", folder, std::generic_category().message(errno)));
  }
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) {
    struct stat held{};
    struct stat named{};
    if (fstat(descriptor_, &held) != 0) return true;
    return stat(file_.c_str(), &named) == 0 && named.st_ino == held.st_ino;
  }
  if (errno == EWOULDBLOCK) {
    close(descriptor_);
    throw InputError(fmt::format(
        "{} is in use by another run: wait for it to end, or choose another --out", folder));
  }
  warn(
      fmt::format("the file system of {} has no locks, so nothing keeps a second run out", folder));
  return true;
}

FolderLock::~FolderLock() {
  unlink(file_.c_str());
  close(descriptor_);
}

}  // namespace laplace::io
