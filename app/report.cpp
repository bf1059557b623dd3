#include "app/report.hpp"

#include "sim/core/log.hpp"
#include "sim/io/files.hpp"

namespace laplace::app {

Json block_json(const Placement& placement) {
  if (!placement.kernel.takes_block()) return nullptr;
  if (placement.kernel.shape == BlockShape::plane) return placement.block.text();
  return placement.block.x;
}

Json placement_json(const Placement& placement) {
  return {{"kernel", placement.kernel.name},           {"block", block_json(placement)},
          {"precision", name_of(placement.precision)}, {"device", placement.device.id()},
          {"device_name", placement.device.name},      {"ranks", placement.ranks->count()}};
}

std::string json_text(const Json& json) {
  // A file name need not be UTF-8, and must not end the run.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void print(std::string_view text) {
  if (is_silent()) return;
  auto out = io::OutputStream::standard_output();
  out.write(text);
  out.flush();
}

}  // namespace laplace::app
