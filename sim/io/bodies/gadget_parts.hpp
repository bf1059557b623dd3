// A Gadget snapshot may be spread over files such as snap.0.hdf5 and snap.1.hdf5, or ics.0 and
// ics.1.
#pragma once

#include <filesystem>
#include <vector>

#include "sim/gravity/divided/slab.hpp"
#include "sim/io/bodies/gadget_header.hpp"

namespace laplace::io {

struct GadgetPart {
  std::filesystem::path file;
  GadgetHeader header;
  std::vector<std::size_t> first;  // by type, the place of its first body among all of them
};

using GadgetHeaderReader = GadgetHeader (*)(const std::filesystem::path&);

// All files of the snapshot that `file` belongs to, in order. The bodies go by type and then by
// file, as one file would have them. Throws InputError if a part is missing or does not belong.
std::vector<GadgetPart> find_gadget_parts(const std::filesystem::path& file,
                                          const GadgetHeader& header, GadgetHeaderReader read);

// As many bodies as the parts hold, or the rank's slab of them, with their types and otherwise
// zeros. Notes if there are several parts, or fewer bodies than the header claims.
gravity::Bodies make_room_for(const std::vector<GadgetPart>& parts, const std::string& name,
                              const Ranks& ranks = Ranks::alone());

}  // namespace laplace::io
