// The keys of [heat] that shape its grid, and those that give a region its form.
#include "sim/heat/shape/grading.hpp"
#include "sim/scene/tables.hpp"

namespace laplace::io {
namespace {

heat::Box read_box(const TableReader& table, int dimensions) {
  const std::string form = fmt::format("give the low and the high corner, with {} number{} each",
                                       dimensions, dimensions == 1 ? "" : "s");
  const std::vector<const toml::node*> corners = table.elements("box");
  if (corners.size() != 2) table.fail("box", form);
  heat::Box box{};
  for (const int end : {0, 1}) {
    const toml::array* list = corners[end]->as_array();
    if ((list != nullptr ? std::ssize(*list) : 1) != dimensions) table.fail("box", form);
    for (int axis = 0; axis < dimensions; ++axis)
      box.at(end).at(axis) =
          table.to_number("box", list != nullptr ? *list->get(axis) : *corners[end], Sign::any);
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    if (box[0].at(axis) >= box[1].at(axis))
      table.fail("box", fmt::format("its second corner must have the higher {}", "xyz"[axis]));
  }
  return box;
}

template <class Values>
toml::array as_array(const Values& values) {
  toml::array list;
  for (const auto& value : values) list.push_back(value);
  return list;
}

Keys contact_keys(heat::Contact& contact, const heat::Settings& settings) {
  const auto read_names = [&contact, &settings](const TableReader& table) {
    std::vector<std::string> known;
    for (int number = 0; number <= std::ssize(settings.regions); ++number) {
      if (!settings.is_void(number)) known.push_back(settings.region_name(number));
    }
    const std::vector<const toml::node*> names = table.elements("between");
    if (names.size() != 2)
      table.fail("between", R"(give two regions' names, as in ["chip", "spreader"])");
    for (const int side : {0, 1}) {
      const std::string& name = contact.between.at(side) =
          names[side]->value_or(to_toml(*names[side]));
      if (std::ranges::count(known, name) == 0)
        table.fail("between", unknown_name_message("solid region", name, known));
    }
    if (contact.between[0] == contact.between[1]) table.fail("between", "the two must differ");
  };
  return {custom_key("between", "two names", "Of regions, or \"body\" for the rest.", read_names,
                     [&contact](toml::table& table) {
                       table.insert("between", as_array(contact.between));
                     }),
          number_key("resistance", contact.resistance, Sign::not_negative, "In m²K/W.")};
}

void read_contacts(const TableReader& heat, heat::Settings& settings) {
  for (const TableReader& table : heat.tables("contacts", 1000)) {
    heat::Contact contact;
    read_keys(table, contact_keys(contact, settings));
    for (const char* key : {"between", "resistance"}) {
      if (!table.has(key)) table.fail(key, "missing: a contact needs `between` and `resistance`");
    }
    for (const heat::Contact& other : settings.contacts) {
      if (std::ranges::is_permutation(other.between, contact.between))
        table.fail("between", "those two have a contact already");
    }
    settings.contacts.push_back(contact);
  }
}

Key edges_key(const heat::Settings& settings) {
  Key key = custom_key(
      "edges", "table", "The places of the cells' faces along x, y or z.",
      [](const TableReader& /*table*/) {},
      [&settings](toml::table& heat) {
        toml::table all;
        for (int axis = 0; axis < 3; ++axis) {
          if (const auto& given = settings.given_edges.at(axis); !given.empty())
            all.insert(std::string(1, "xyz"[axis]), as_array(given));
        }
        all.is_inline(true);
        if (!all.empty()) heat.insert("edges", all);
      });
  return key;
}

void check_symmetry(const TableReader& table, const heat::Settings& settings) {
  if (settings.symmetry == heat::Symmetry::cartesian) return;
  const bool is_spherical = settings.symmetry == heat::Symmetry::spherical;
  if (settings.dimensions() > (is_spherical ? 1 : 2))
    table.fail("geometry",
               is_spherical ? "a spherical grid has only x, the radius"
                            : "a cylindrical grid has only x, the radius, and y, along the axis");
  if (settings.axes[0].origin < 0)
    table.fail("geometry", "x is the radius, so it cannot begin below 0");
  if (settings.is_periodic(0)) table.fail("geometry", "x is the radius, so it cannot be periodic");
}

}  // namespace

std::array<std::vector<double>, 3> read_edges(const TableReader& heat) {
  const TableReader table = heat.table("edges");
  table.allow_only({"x", "y", "z"});
  std::array<std::vector<double>, 3> all;
  for (const std::string& name : table.keys()) {
    const std::vector<double>& edges = all.at(name[0] - 'x') = table.numbers(name, Sign::any);
    if (edges.size() < 2 || std::ranges::adjacent_find(edges, std::greater_equal()) != edges.end())
      table.fail(name, "give two places or more, each past the one before");
  }
  return all;
}

Keys grid_shape_keys(heat::Settings& settings) {
  Key contacts = custom_key(
      "contacts", "tables", "Resistances where two regions touch.",
      [&settings](const TableReader& heat) { read_contacts(heat, settings); },
      [&settings](toml::table& heat) {
        toml::array all;
        for (heat::Contact& contact : settings.contacts)
          all.push_back(write_keys(contact_keys(contact, settings)));
        if (!all.empty()) heat.insert("contacts", all);
      });
  heat::Contact contact;
  contacts.parts = describe_keys(contact_keys(contact, settings), "contacts.*.");
  return {
      choice_key("geometry", settings.symmetry, "geometry",
                 {"cartesian", "cylindrical", "spherical"}, "With the last two, x is the radius.")
          .written_if(settings.symmetry != heat::Symmetry::cartesian),
      choice_key("grading", settings.grades_itself, "grading", {"none", "auto"},
                 "Puts faces on the borders of every box.")
          .written_if(settings.grades_itself),
      choice_key("sampling", settings.averages, "sampling", {"centre", "average"},
                 "Where in a cell formulas count.")
          .written_if(settings.averages),
      edges_key(settings), contacts};
}

Keys region_form_keys(heat::Region& region, const heat::Settings& settings) {
  const auto alone = [](Key key) {
    std::vector<std::string> others{"where", "box", "mesh", "label"};
    std::erase(others, key.name);
    return std::move(key).excluding(others).replacing(others);
  };
  const auto write_box = [&region, &settings](toml::table& table) {
    if (!region.box) return;
    toml::array corners;
    for (const auto& corner : *region.box)
      corners.push_back(as_array(std::span(corner).first(settings.dimensions())));
    table.insert("box", corners);
  };
  const bool has_where = !region.box && region.mesh.empty() && !region.label &&
                         (settings.regions_file.empty() || settings.has_labels());
  return {alone(formula_key("where", region.where, settings, Inputs::place, "True in its cells."))
              .written_if(has_where),
          alone(custom_key(
              "box", "two corners", "In place of where.",
              [&region, &settings](const TableReader& table) {
                region.box = read_box(table, settings.dimensions());
              },
              write_box)),
          alone(path_key("mesh", region.mesh, "An STL or OBJ file, in place of where."))
              .then([&settings](const TableReader& table) {
                if (settings.dimensions() != 3) table.fail("mesh", "it needs a 3D grid");
              }),
          number_key("scale", region.scale, Sign::positive,
                     "The length of the mesh's unit: 0.001 for millimetres.")
              .then([](const TableReader& table) {
                if (!table.has("mesh")) table.fail("scale", "it needs a `mesh`");
              })
              .written_if(!region.mesh.empty()),
          alone(integer_key("label", region.label, INT32_MIN, INT32_MAX,
                            "Its value in regions_file, in place of where."))};
}

void finish_shapes(const TableReader& table, heat::Settings& settings) {
  if (settings.has_labels() && settings.regions_file.empty())
    table.fail("regions_file", "missing: a region's `label` is a value in it");
  const std::string shaping = settings.find_shaping();
  if (shaping.empty()) return;
  if (settings.wall_position == heat::WallPosition::ghost)
    table.fail("wall_position", "\"ghost\" does not combine with " + shaping);
  check_symmetry(table, settings);
  if (!settings.grades_itself && !table.has("edges")) return;
  const char* key = table.has("edges") ? "edges" : "grading";
  if (!settings.regions_file.empty())
    table.fail(key, "a regions_file has equal cells, so the grid cannot be graded");
  if (settings.awaits_cells) table.fail(key, "it needs `cells`");
  table.about(key, [&] { heat::grade_axes(settings); });
}

}  // namespace laplace::io
