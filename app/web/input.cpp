#include "app/web/input.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace laplace::app::web {

std::optional<Input> parse_input(std::string_view message) try {
  const auto fields = nlohmann::json::parse(message);
  const auto number = [&](const char* name, double least, double most) {
    return static_cast<float>(std::clamp(fields.at(name).get<double>(), least, most));
  };
  const std::string type = fields.at("type");
  const Modifiers modifiers{fields.value("shift", false), fields.value("control", false)};
  if (type == "pointer") {
    return PointerInput{std::pair(number("x", -4, 5), number("y", -4, 5)),
                        static_cast<unsigned>(number("buttons", 0, 31)),
                        fields.contains("wheel") ? number("wheel", -20, 20) : 0, modifiers};
  }
  if (type == "leave") return PointerInput{};
  if (type == "key") return KeyInput{fields.at("key"), fields.value("repeat", false), modifiers};
  if (type == "text") return TextInput{fields.at("text")};
  if (type == "size") {
    return SizeInput{number("width", 160, 8192), number("height", 120, 8192),
                     number("ratio", 0.25, 8)};
  }
  if (type == "fullscreen") return FullscreenInput{fields.at("on")};
  return std::nullopt;
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

}  // namespace laplace::app::web
