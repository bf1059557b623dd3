#include "sim/io/series/xdmf.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/io/run_folder.hpp"

namespace laplace::io {
namespace {

struct Item {
  std::string dimensions;
  std::string_view type;
  std::size_t bytes;
  std::string dataset;
};

std::string data_item(const std::string& file, const Item& item) {
  return fmt::format(
      R"(<DataItem Dimensions="{}" NumberType="{}" Precision="{}" Format="HDF">{}:/{}</DataItem>)",
      item.dimensions, item.type, item.bytes, file, item.dataset);
}

std::string attribute(const std::string& file, const Item& item, std::string_view kind,
                      std::string_view centre) {
  return fmt::format(R"(        <Attribute Name="{}" AttributeType="{}" Center="{}">
          {}
        </Attribute>
)",
                     item.dataset.substr(item.dataset.find('/') + 1), kind, centre,
                     data_item(file, item));
}

std::string describe_bodies(const std::string& file, int count) {
  const std::string scalars = std::to_string(count);
  const std::string vectors = scalars + " 3";
  return fmt::format(
             R"(        <Topology TopologyType="Polyvertex" NumberOfElements="{}" NodesPerElement="1"/>
        <Geometry GeometryType="XYZ">
          {}
        </Geometry>
)",
             count, data_item(file, {vectors, "Float", 8, "PartType1/Coordinates"})) +
         attribute(file, {vectors, "Float", 8, "PartType1/Velocities"}, "Vector", "Node") +
         attribute(file, {scalars, "Float", 8, "PartType1/Masses"}, "Scalar", "Node") +
         attribute(file, {scalars, "Float", 8, "PartType1/Potential"}, "Scalar", "Node") +
         attribute(file, {scalars, "Int", 8, "PartType1/ParticleIDs"}, "Scalar", "Node");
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
  const Item cells{fmt::format("{} {} {}", z.cells, y.cells, x.cells), "Float", bytes_of(precision),
                   "Heat/Temperature"};
  return fmt::format(R"(        <Topology TopologyType="3DCoRectMesh" Dimensions="{} {} {}"/>
        <Geometry GeometryType="ORIGIN_DXDYDZ">
          <DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">{} {} {}</DataItem>
          <DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">{} {} {}</DataItem>
        </Geometry>
)",
                     z.cells + 1, y.cells + 1, x.cells + 1, z.origin, y.origin, x.origin,
                     z.spacing(), y.spacing(), x.spacing()) +
         attribute(file, cells, "Scalar", "Cell");
}

}  // namespace

std::string xdmf_text(const Scene& scene, std::span<const SeriesEntry> entries) {
  std::string text = R"(<?xml version="1.0"?>
<Xdmf Version="3.0">
  <Domain>
    <Grid Name="run" GridType="Collection" CollectionType="Temporal">
)";
  for (const SeriesEntry& entry : entries) {
    const std::string file = snapshot_path("", entry.index);
    text += fmt::format(R"(      <Grid Name="snapshot" GridType="Uniform">
        <Time Value="{}"/>
{}      </Grid>
)",
                        entry.time,
                        scene.gravity() != nullptr
                            ? describe_bodies(file, scene.gravity()->n)
                            : describe_grid(file, *scene.heat(), scene.compute.precision));
  }
  return text + "    </Grid>\n  </Domain>\n</Xdmf>\n";
}

}  // namespace laplace::io
