#include "app/batch/run_record.hpp"

#include <fstream>

#include "sim/io/files.hpp"
#include "sim/io/run_folder.hpp"

namespace laplace::app {

void write_run_record(const std::filesystem::path& folder, const RunRecord& record) {
  Json settings = Json::object();
  for (const io::Override& setting : record.request) settings[setting.key] = setting.value;
  Json json = record.summary;
  json["request"] = {{"name", record.name},
                     {"scene", record.scene},
                     {"settings", settings},
                     {"snapshots", record.has_snapshots}};
  if (record.input_checksum) json["request"]["input_checksum"] = *record.input_checksum;
  io::write_file(folder / io::summary_name, json_text(json));
}

std::optional<RunRecord> read_run_record(const std::filesystem::path& folder) {
  try {
    Json json = Json::parse(std::ifstream(folder / io::summary_name));
    const Json request = json.at("request");
    json.erase("request");
    RunRecord record{json, request.at("name"), request.at("scene"), {}, request.at("snapshots")};
    for (const auto& [key, value] : request.at("settings").items()) {
      record.request.push_back({key, value});
    }
    if (request.contains("input_checksum"))
      record.input_checksum = request["input_checksum"].get<std::uint32_t>();
    return record;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace laplace::app
