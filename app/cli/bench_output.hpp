// The benchmark's ceilings and rows as a table, JSON or CSV.
#pragma once

#include <string>
#include <vector>

#include "app/cli/options.hpp"
#include "sim/bench/runner.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {

// A line for each set of ceilings, with no newline at the end.
std::string ceilings_text(const std::vector<DeviceCeilings>& devices);
Json ceilings_json(const std::vector<DeviceCeilings>& devices);

std::string table_header();
std::string table_line(const BenchRow& row);

// The same keys for every row, with null for what does not apply.
Json row_fields(const BenchRow& row);
// The same, but gravity has no `cells`.
Json row_json(const BenchRow& row);

// Of a JSON object. Null is an empty field, and a list of counts is written 512x512.
std::string csv_header(const Json& fields);
std::string csv_line(const Json& fields);

// Prints each result as it comes, but JSON all at the end.
class ResultPrinter {
 public:
  ResultPrinter(const BenchOptions& options, std::string table_header)
      : options_(options), table_header_(std::move(table_header)) {}

  void add(const Json& fields, const std::string& table_line);
  void finish() const;

 private:
  const BenchOptions& options_;
  std::string table_header_;
  Json results_ = Json::array();
};

}  // namespace laplace::app
