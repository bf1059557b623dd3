// [tables], each of which becomes a function in the formulas of [heat].
#include "sim/scene/tables.hpp"

namespace laplace::io {
namespace {

void read_points(const TableReader& parent, std::string_view key, Table& table) {
  for (const toml::node* node : parent.elements(key)) {
    const toml::array* point = node->as_array();
    if (point == nullptr || point->size() != 2)
      parent.fail(key,
                  "expected pairs of numbers, as in [[0, 54], [800, 27]], or { file = \"a.csv\" }");
    table.x.push_back(parent.to_number(key, (*point)[0], Sign::any));
    table.y.push_back(parent.to_number(key, (*point)[1], Sign::any));
  }
}

toml::array points_of(const Table& table) {
  toml::array points;
  for (std::size_t k = 0; k < table.x.size(); ++k)
    points.push_back(toml::array{table.x[k], table.y[k]});
  return points;
}

// Once a file has been read, its points are written in its place. So a snapshot needs no other
// file.
Keys table_keys(Table& table) {
  const bool awaits_file = table.x.empty();
  return {custom_key(
              "points", "pairs of numbers", "Each argument, with its value.",
              [&table](const TableReader& own) { read_points(own, "points", table); },
              [&table](toml::table& own) { own.insert("points", points_of(table)); })
              .excluding({"file", "x", "y"})
              .replacing({"file", "x", "y"})
              .written_if(!awaits_file),
          path_key("file", table.file, "The same, from a text file.")
              .replacing({"points"})
              .written_if(awaits_file),
          text_key("x", table.x_column, "The heading of its arguments.").written_if(awaits_file),
          text_key("y", table.y_column, "The heading of its values.").written_if(awaits_file),
          number_key("period", table.period, Sign::positive, "After which it repeats.")
              .written_if(table.period > 0)};
}

void read_tables(const TableReader& all, Tables& tables, const Parameters& parameters) {
  for (const std::string& name : all.keys()) {
    if (tables.size() == most_tables)
      all.fail(name, fmt::format("a scene has at most {} tables", most_tables));
    all.about(name, [&] { check_parameter_name(name); });
    if (parameters.contains(name) || name == "T" || name == "liquid" || name == "rand")
      all.fail(name, "that name already has a meaning in expressions: rename it");
    Table table;
    if (all.find(name)->is_table()) {
      read_keys(all.table(name), table_keys(table));
    } else {
      read_points(all, name, table);
    }
    if (table.file.empty()) all.about(name, [&] { table.check(); });
    tables[name] = std::make_shared<const Table>(std::move(table));
  }
}

}  // namespace

Key tables_key(Tables& tables, const Parameters& parameters) {
  Key key = custom_key(
      "tables", "table",
      "Functions for the formulas of [heat], which are linear between their points.",
      [&](const TableReader& root) { read_tables(root.table("tables"), tables, parameters); },
      [&tables](toml::table& root) {
        toml::table all;
        for (const auto& [name, table] : tables) {
          Table copy = *table;
          all.insert(name, write_keys(table_keys(copy)));
        }
        if (!all.empty()) root.insert("tables", all);
      });
  Table table;
  key.parts = describe_keys(table_keys(table), "tables.*.");
  return key;
}

}  // namespace laplace::io
