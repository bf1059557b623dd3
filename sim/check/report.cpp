// A report as text and as JSON.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "sim/check/check.hpp"
#include "sim/check/exchange.hpp"
#include "sim/core/text.hpp"

namespace laplace::check {
namespace {

std::string indent_report_lines(std::string_view text) {
  std::string indented;
  for (const std::string_view line : split(trim(text), '\n'))
    indented += fmt::format("    {}\n", line);
  return indented;
}

std::string finding_as_text(const Finding& finding, const std::string& file,
                            const std::vector<std::string_view>& lines, std::string_view label) {
  const std::string place = finding.line > 0 ? fmt::format("{}:{}: ", file, finding.line) : "";
  std::string text =
      fmt::format("{}{}{}\n{}", place, label, finding.kind, indent_report_lines(finding.message));
  if (finding.line > 0 && finding.line <= std::ssize(lines)) {
    text +=
        fmt::format("    {} | {}\n", finding.line, printable(trim(lines[finding.line - 1]), 160));
  }
  if (!finding.hint.empty()) text += indent_report_lines("Hint: " + finding.hint);
  return text + '\n';
}

std::string rate_as_text(const Rate& rate) {
  std::string text = fmt::format("Speed for {}{}:\n", rate.size,
                                 rate.device.empty() ? ", by its own clock" : " on " + rate.device);
  text += fmt::format("    {:>28}  yours, in {}{}\n", format_rate(rate.per_second, rate.unit),
                      format_duration(rate.seconds),
                      rate.includes_copies ? " with allocation and copies" : "");
  for (const Yardstick& other : rate.beside) {
    std::string label = other.name + " on the GPU";
    if (other.role == "best") label += ", Laplace's best";
    if (other.role == "limit") label = "the GPU's limit: " + other.name;
    text += fmt::format("    {:>28}  {} (yours is {:.0f}% of it)\n",
                        format_rate(other.per_second, rate.unit), label,
                        100 * rate.per_second / other.per_second);
  }
  return text + '\n';
}

std::string verdict_as_text(const Report& report) {
  if (report.verdict == Verdict::failed) {
    const std::size_t count = report.findings.size();
    return fmt::format("FAILED: {} has {} finding{}.\n", report.subject, count,
                       count == 1 ? "" : "s");
  }
  if (report.verdict == Verdict::not_checked) {
    return fmt::format(
        "NOT CHECKED: {} could not be run here, so it may be right or wrong. Check it "
        "on a machine with {}.\n",
        report.subject, report.subject.ends_with(".cl") ? "an OpenCL driver" : "an NVIDIA GPU");
  }
  std::vector<std::string> places;
  for (const std::string& place : report.ran_on) {
    if (place == "cpu") places.emplace_back(" on the CPU");
    if (place.starts_with("cuda")) places.emplace_back(" on the GPU");
    if (place.starts_with("opencl")) places.emplace_back(" by OpenCL");
  }
  return fmt::format("PASSED: {} solves {} in all {} cases{}.\n", report.subject, report.exercise,
                     report.cases, fmt::join(places, " and"));
}

nlohmann::ordered_json findings_as_json(const std::vector<Finding>& findings) {
  auto list = nlohmann::ordered_json::array();
  for (const Finding& finding : findings) {
    list.push_back({{"kind", finding.kind},
                    {"line", nullptr},
                    {"message", finding.message},
                    {"hint", finding.hint}});
    if (finding.line > 0) list.back()["line"] = finding.line;
  }
  return list;
}

}  // namespace

std::string to_text(const Report& report, std::string_view source) {
  const std::vector<std::string_view> lines =
      source.empty() ? std::vector<std::string_view>{} : split(source, '\n');
  std::string text;
  if (!trim(report.printed).empty())
    text += "It printed:\n" + indent_report_lines(printable(report.printed, 2000)) + '\n';
  for (const Finding& finding : report.findings)
    text += finding_as_text(finding, report.subject, lines, "");
  // Speed can wait until the answer is right.
  if (report.findings.empty()) {
    for (const Finding& advice : report.advice)
      text += finding_as_text(advice, report.subject, lines, "advice: ");
  }
  for (const std::string& reason : report.not_checked)
    text += "Not checked:\n" + indent_report_lines(reason) + '\n';
  if (report.rate) text += rate_as_text(*report.rate);
  text += verdict_as_text(report);
  return printable(text, 4 * text.size());
}

nlohmann::ordered_json to_json(const Report& report) {
  using Object = nlohmann::ordered_json;
  Object json{
      {"exercise", report.exercise},
      {"subject", report.subject},
      {"passed", report.verdict == Verdict::not_checked ? Object() : Object(report.passed())},
      {"findings", findings_as_json(report.findings)},
      {"advice", findings_as_json(report.advice)},
      {"not_checked", report.not_checked},
      {"ran_on", report.ran_on},
      {"cases", report.cases},
      {"printed", report.printed},
      {"rate", nullptr},
      {"timing", nullptr}};
  if (const auto& rate = report.rate) {
    Object beside = Object::array();
    for (const Yardstick& other : rate->beside)
      beside.push_back({{"role", other.role}, {"name", other.name}, {"rate", other.per_second}});
    json["rate"] = rate->per_second;
    json["timing"] = {{"unit", rate->unit},
                      {"seconds", rate->seconds},
                      {"size", rate->size},
                      {"includes_copies", rate->includes_copies},
                      {"device_name", rate->device.empty() ? Object() : Object(rate->device)},
                      {"beside", beside}};
  }
  return Object::parse(json.dump(-1, ' ', false, Object::error_handler_t::replace));
}

}  // namespace laplace::check
