#pragma once

#include <filesystem>
#include <string>

namespace laplace::test {

// Drops the file on an X window as a file manager would, by the XDND protocol.
void drop_file(const std::string& display, unsigned long window, const std::filesystem::path& file);

}  // namespace laplace::test
