#include <cmath>

#include "sim/io/hdf5.hpp"
#include "tests/io/input/reading.hpp"

namespace laplace::test {
namespace {

namespace hdf5 = io::hdf5;

class Gadget : public BodyFile {
 protected:
  hdf5::Group add_family(const std::string& name, const std::vector<float>& coordinates) const {
    hdf5::Group group = root.add_group(name);
    group.add_dataset("Coordinates", hdf5::Type::float32, {coordinates.size() / 3, 3},
                      coordinates.data());
    return group;
  }
  void add_one_body() const {
    add_family("PartType1", {1, 2, 3}).add_dataset<double>("Masses", {4});
  }
  static void set_units(const hdf5::Group& group, double length, double mass, double velocity) {
    group.set_number("UnitLength_in_cm", length);
    group.set_number("UnitMass_in_g", mass);
    group.set_number("UnitVelocity_in_cm_per_s", velocity);
  }
  gravity::Bodies load() {
    header.close();
    root.close();
    return io::read_body_file(folder / "ics.dat", settings);
  }
  std::string refusal_to_load() {
    return refusal([&] { load(); });
  }

  hdf5::Group root = hdf5::create_file(folder / "ics.dat");
  hdf5::Group header = root.add_group("Header");
};

TEST_F(Gadget, KeepsTheTypesAndIdsOfAllFamilies) {
  header.set_numbers<double>("NumPart_ThisFile", {99});
  header.set_numbers<double>("MassTable", {0, 0, 0.25});
  {
    const hdf5::Group gas = add_family("PartType0", {1, 2, 3});
    gas.add_dataset<float>("Masses", {0.5});
    gas.add_dataset<std::uint64_t>("ParticleIDs", {UINT64_MAX});
    gas.add_dataset("Velocities", hdf5::Type::float64, {1, 3},
                    std::vector{-1.0, -2.0, -3.0}.data());
  }
  root.add_group("PartType1");
  add_family("PartType2", {4, 5, 6, 7, 8, 9}).add_dataset<std::int32_t>("ParticleIDs", {5, 0});
  const gravity::Bodies bodies = load();
  EXPECT_THAT(bodies.mass, ElementsAre(0.5, 0.25, 0.25));
  EXPECT_THAT(bodies.position, ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}, Vec3{7, 8, 9}));
  EXPECT_THAT(bodies.velocity, ElementsAre(Vec3{-1, -2, -3}, Vec3{}, Vec3{}));
  EXPECT_THAT(bodies.id, ElementsAre(UINT64_MAX, 5, 0));
  EXPECT_THAT(bodies.type, ElementsAre(0, 2, 2));
}

TEST_F(Gadget, NumbersBodiesWithoutIds) {
  header.set_numbers<double>("MassTable", {1});
  add_family("PartType0", {1, 2, 3, 4, 5, 6});
  EXPECT_THAT(load().id, ElementsAre(0, 1));
}

TEST_F(Gadget, NumbersBodiesWithANegativeId) {
  header.set_numbers<double>("MassTable", {1});
  add_family("PartType0", {1, 2, 3, 4, 5, 6}).add_dataset<std::int64_t>("ParticleIDs", {8, -1});
  EXPECT_THAT(load().id, ElementsAre(0, 1));
}

TEST_F(Gadget, AdoptsUnitsFromParameters) {
  add_one_body();
  set_units(root.add_group("Parameters"), 1e5 * gravity::si::parsec, 1e13 * gravity::si::solar_mass,
            1e5);
  const gravity::Bodies bodies = load();
  EXPECT_EQ(settings.units.name, "kpc-kms-msun");
  EXPECT_THAT(bodies.position, ElementsAre(Vec3{1, 2, 3}));
  EXPECT_DOUBLE_EQ(bodies.mass[0], 4e10);
}

TEST_F(Gadget, KeepsCodeUnitsUnderGadgetsG) {
  add_one_body();
  set_units(header, 3.085678e21, 1.989e43, 1e5);
  settings.custom_g = 43007.1;
  EXPECT_THAT(load().mass, ElementsAre(4));
}

TEST_F(Gadget, UnitsOfOneMeanNoScale) {
  add_one_body();
  set_units(root.add_group("Units"), 1, 1, 1);
  EXPECT_THAT(load().mass, ElementsAre(4));
  EXPECT_EQ(settings.g(), 1);
}

TEST_F(Gadget, RefusesAClaimAboveTheLimit) {
  add_one_body();
  header.set_numbers<double>("NumPart_ThisFile", {0, 1e12});
  EXPECT_THAT(refusal_to_load(), HasSubstr("claims 1000000000000 bodies, and the limit is"));
}

TEST_F(Gadget, RefusesOnePartOfASnapshot) {
  add_one_body();
  header.set_number("NumFilesPerSnapshot", 4);
  EXPECT_THAT(refusal_to_load(), HasSubstr("one of a snapshot's 4 files"));
}

TEST_F(Gadget, RefusesBodiesWithoutMasses) {
  header.set_numbers<double>("MassTable", {1});
  add_family("PartType1", {1, 2, 3});
  EXPECT_THAT(refusal_to_load(), HasSubstr("PartType1 has no Masses"));
}

TEST_F(Gadget, RefusesShapesThatDisagree) {
  add_family("PartType1", {1, 2, 3}).add_dataset<double>("Masses", {1, 1});
  EXPECT_THAT(refusal_to_load(), HasSubstr("PartType1/Masses has shape (2), not (1)"));
}

TEST_F(Gadget, RefusesValuesThatAreNotFinite) {
  add_family("PartType1", {1, NAN, 3}).add_dataset<double>("Masses", {1});
  EXPECT_THAT(refusal_to_load(), HasSubstr("body 0 has a position that is not finite"));
}

TEST_F(Gadget, RefusesOtherHdf5) {
  EXPECT_THAT(refusal_to_load(), HasSubstr("no bodies under /PartTypeN/Coordinates"));
}

}  // namespace
}  // namespace laplace::test
