#include "sim/io/series/xdmf.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/io/hdf5_input.hpp"
#include "sim/io/series/run_folder.hpp"
#include "sim/io/snapshot/snapshot.hpp"

namespace laplace::io {
namespace {

struct Item {
  std::string dimensions;
  std::string_view type;
  std::size_t bytes;
  std::string dataset;
};

std::string data_item(const std::string& file, const Item& item, std::string_view reference = "") {
  return fmt::format(
      R"(<DataItem {}Dimensions="{}" NumberType="{}" Precision="{}" Format="HDF">{}:/{}</DataItem>)",
      reference, item.dimensions, item.type, item.bytes, file, item.dataset);
}

std::string attribute(std::string_view dataset, std::string_view kind, std::string_view centre,
                      std::string_view items) {
  return fmt::format(R"(        <Attribute Name="{}" AttributeType="{}" Center="{}">
          {}
        </Attribute>
)",
                     dataset.substr(dataset.find('/') + 1), kind, centre, items);
}

std::string node_attribute(const std::string& file, const Item& item, std::string_view kind) {
  return attribute(item.dataset, kind, "Node", data_item(file, item));
}

// A run's snapshots all have these, or none does.
struct OptionalDatasets {
  bool types = false;
  bool radii = false;
};

OptionalDatasets find_optional_datasets(const path& snapshot) {
  try {
    return with_hdf5_input(snapshot, [](const hdf5::Group& root) {
      return OptionalDatasets{root.has("PartType1/Type"), root.has("PartType1/Radius")};
    });
  } catch (const InputError&) {
    return {};  // its user may have moved it, which is no reason to stop the run
  }
}

std::string describe_bodies(const std::string& file, int count, OptionalDatasets has) {
  const std::string scalars = std::to_string(count);
  const std::string vectors = scalars + " 3";
  return fmt::format(
             R"(        <Topology TopologyType="Polyvertex" NumberOfElements="{}" NodesPerElement="1"/>
        <Geometry GeometryType="XYZ">
          {}
        </Geometry>
)",
             count, data_item(file, {vectors, "Float", 8, "PartType1/Coordinates"})) +
         node_attribute(file, {vectors, "Float", 8, "PartType1/Velocities"}, "Vector") +
         node_attribute(file, {scalars, "Float", 8, "PartType1/Masses"}, "Scalar") +
         node_attribute(file, {scalars, "Float", 8, "PartType1/Potential"}, "Scalar") +
         node_attribute(file, {scalars, "Int", 8, "PartType1/ParticleIDs"}, "Scalar") +
         (has.types ? node_attribute(file, {scalars, "Int", 4, "PartType1/Type"}, "Scalar") : "") +
         (has.radii ? node_attribute(file, {scalars, "Float", 8, "PartType1/Radius"}, "Scalar")
                    : "");
}

// The XDMF 2 reader selects part of a mesh with three indices, which a dataset of fewer axes does
// not have. So it is referred to a function that gives the same values three axes. The XDMF 3
// readers take no function here, but ignore the reference, and read the dataset itself.
std::string flat_grid_items(const std::string& file, const Item& cells, std::string_view as_box) {
  const std::string name = cells.dataset == "Heat/Temperature" ? file : file + ":" + cells.dataset;
  return fmt::format(
      R"({}
          <DataItem Name="{}" ItemType="Function" Function="$0" Dimensions="{}" NumberType="Float" Precision="{}">
            {}
          </DataItem>)",
      data_item(file, cells, fmt::format(R"(Reference="//DataItem[@Name='{}']" )", name)), name,
      as_box, cells.bytes, data_item(file, cells));
}

std::string describe_graded_mesh(const std::array<heat::Axis, 3>& axes) {
  std::string items;
  for (const heat::Axis& axis : axes) {
    items += fmt::format(
        R"(          <DataItem Dimensions="{}" NumberType="Float" Precision="8" Format="XML">{}</DataItem>
)",
        axis.cells + 1, fmt::join(axis.all_edges(), " "));
  }
  return fmt::format(R"(        <Topology TopologyType="3DRectMesh" Dimensions="{} {} {}"/>
        <Geometry GeometryType="VXVYVZ">
{}        </Geometry>
)",
                     axes[2].cells + 1, axes[1].cells + 1, axes[0].cells + 1, items);
}

// Everything is in z, y, x order. A flat grid is one cell thick, since readers put a mesh that is
// really 2D in the y-z plane.
std::string describe_grid(const std::string& file, const heat::Settings& settings,
                          Precision precision) {
  const double thickness = std::ranges::min(settings.axes, {}, &heat::Axis::spacing).spacing();
  const auto axis = [&](int k) {
    return k < settings.dimensions() ? settings.axes[k] : heat::Axis{1, thickness};
  };
  const auto [x, y, z] = std::array{axis(0), axis(1), axis(2)};
  const std::string as_box = fmt::format("{} {} {}", z.cells, y.cells, x.cells);
  const std::vector<int> shape = settings.shape();
  std::string attributes;
  const auto add = [&](const std::string& name, Precision its_precision) {
    const Item cells{fmt::format("{}", fmt::join(shape.rbegin(), shape.rend(), " ")), "Float",
                     bytes_of(its_precision), "Heat/" + name};
    attributes += attribute(
        cells.dataset, "Scalar", "Cell",
        shape.size() == 3 ? data_item(file, cells) : flat_grid_items(file, cells, as_box));
  };
  if (settings.fields.empty()) add("Temperature", precision);
  for (const heat::CoupledField& field : settings.fields) add(field.name, precision);
  if (settings.has_voids()) add("Solid", Precision::float64);
  if (settings.stores_regions) add("Region", Precision::float32);
  if (settings.melts()) add("Liquid", Precision::float64);
  if (settings.stores_peak) add("Peak", Precision::float64);
  for (std::size_t k = 0; settings.stores_flux && k < shape.size(); ++k)
    add(flux_name(k), Precision::float64);
  if (std::ranges::any_of(settings.axes, &heat::Axis::is_graded))
    return describe_graded_mesh({x, y, z}) + attributes;
  return fmt::format(R"(        <Topology TopologyType="3DCoRectMesh" Dimensions="{} {} {}"/>
        <Geometry GeometryType="ORIGIN_DXDYDZ">
          <DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">{} {} {}</DataItem>
          <DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">{} {} {}</DataItem>
        </Geometry>
)",
                     z.cells + 1, y.cells + 1, x.cells + 1, z.origin, y.origin, x.origin,
                     z.spacing(), y.spacing(), x.spacing()) +
         attributes;
}

}  // namespace

std::string xdmf_text(const Scene& scene, std::span<const SeriesEntry> entries,
                      const path& folder) {
  OptionalDatasets datasets;
  if (scene.gravity() != nullptr && !entries.empty())
    datasets = find_optional_datasets(snapshot_path(folder, entries.back().index));
  std::string text = R"(<?xml version="1.0"?>
<Xdmf Version="3.0">
  <Domain>
    <Grid Name="run" GridType="Collection" CollectionType="Temporal">
)";
  for (const SeriesEntry& entry : entries) {
    const std::string file = snapshot_path("", entry.index);
    text +=
        fmt::format(R"(      <Grid Name="snapshot" GridType="Uniform">
        <Time Value="{}"/>
{}      </Grid>
)",
                    entry.time,
                    scene.gravity() != nullptr
                        ? describe_bodies(file, entry.bodies.value_or(scene.gravity()->n), datasets)
                        : describe_grid(file, *scene.heat(), scene.compute.precision));
  }
  return text + "    </Grid>\n  </Domain>\n</Xdmf>\n";
}

}  // namespace laplace::io
