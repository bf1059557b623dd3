#include "sim/io/grids/mesh_file.hpp"

#include <span>

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/files.hpp"

namespace laplace::io {

heat::Triangles read_mesh(const std::filesystem::path& file) {
  constexpr std::size_t most_bytes = 1'000'000'000;
  const std::string ending = lower_case(file.extension().string());
  if (ending != ".stl" && ending != ".obj")
    throw InputError(file.string() + " is neither an .stl nor an .obj file");
  const std::string bytes = read_file(file, most_bytes);
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(
      bytes.data(), bytes.size(), aiProcess_ValidateDataStructure | aiProcess_Triangulate,
      ending.c_str() + 1);
  std::vector<float> corners;
  for (const aiMesh* mesh :
       scene != nullptr ? std::span(scene->mMeshes, scene->mNumMeshes) : std::span<aiMesh*>()) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      for (const unsigned index : std::span(face.mIndices, 3)) {
        const aiVector3D& corner = mesh->mVertices[index];
        corners.insert(corners.end(), {corner.x, corner.y, corner.z});
      }
    }
  }
  if (corners.empty())
    throw InputError(
        fmt::format("{} has no triangles that can be read: it is empty, cut short or damaged, or "
                    "has stray bytes or keywords in capitals. Export it again",
                    file.string()));
  if (!std::ranges::all_of(corners, [](float value) { return std::isfinite(value); }))
    throw InputError(file.string() + " has a corner that is not finite");
  return std::make_shared<std::vector<float>>(std::move(corners));
}

}  // namespace laplace::io
