#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace laplace::test {

// A temporary folder that goes away with the test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  // Makes the folders it needs. Returns the file's full path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;
  std::string read(const std::filesystem::path& name) const;
  // Sorted.
  std::vector<std::string> list(const std::filesystem::path& folder = ".") const;

 private:
  std::filesystem::path path_;
};

// A file under tests/. On another machine, LAPLACE_TEST_DATA says where that folder is.
std::filesystem::path test_data(const std::filesystem::path& name);

}  // namespace laplace::test
