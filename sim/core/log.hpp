// Messages for the user. They all go to stderr, which leaves stdout to results.
#pragma once

#include <string_view>

namespace laplace {

void note(std::string_view message);
void warn(std::string_view message);

// All ranks but the first are silent, since they would only repeat it.
void set_silent(bool silent);
bool is_silent();

bool stderr_is_terminal();

// Rewrites the terminal's last line. The next note or warning replaces it.
void show_status_line(std::string_view text);

}  // namespace laplace
