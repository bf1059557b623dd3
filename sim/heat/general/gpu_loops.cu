// The loops of the steppers of formulas that a GPU runs.
#include "sim/device/cuda/any_backend.cuh"
#include "sim/heat/general/cut_loops.hpp"
#include "sim/heat/general/device_formula.hpp"
#include "sim/heat/general/newton_loops.hpp"
#include "sim/heat/general/reading_loops.hpp"
#include "sim/heat/general/shape_picture.hpp"
#include "sim/heat/general/slab_fields.hpp"
#include "sim/heat/general/tile_factors.hpp"
#include "sim/heat/reaction/field_reader.hpp"

namespace laplace {

template struct GpuLoop<StoreElement<heat::DrawTexel<float>>>;
template struct GpuLoop<StoreElement<heat::DrawTexel<double>>>;
template struct GpuLoop<heat::PaintCell<float>>;
template struct GpuLoop<heat::PaintCell<double>>;
template struct GpuSum<heat::Summarise<float>>;
template struct GpuSum<heat::Summarise<double>>;

template struct GpuLoop<heat::Combine>;
template struct GpuSum<heat::Multiply>;
template struct GpuSum<heat::Measure>;

template struct GpuLoop<heat::InterpretFormula>;
template struct GpuSum<heat::UpdateEnthalpy>;
template struct GpuSum<heat::CheckValue>;
template struct GpuLoop<heat::FindLevel>;
template struct GpuLoop<heat::ConvertCell>;
template struct GpuSum<heat::UpdateFace>;
template struct GpuLoop<AtCell<heat::PlaceCell>>;
template struct GpuLoop<AtCell<heat::PlaceFace>>;
template struct GpuLoop<heat::FindMedium>;
template struct GpuLoop<AtCell<heat::AddGains>>;

template struct GpuSum<heat::ScaleValue>;
template struct GpuSum<heat::DivideValues>;
template struct GpuSum<heat::FindWallPower>;
template struct GpuSum<heat::FindHeat>;
template struct GpuSum<heat::FindPush>;
template struct GpuLoop<AtCell<heat::FindFlux>>;

template struct GpuLoop<StoreElement<heat::DrawShapeTexel>>;
template struct GpuLoop<heat::AddSource>;
template struct GpuLoop<heat::WeighByVolume>;
template struct GpuLoop<heat::MergeGroup>;
template struct GpuSum<heat::LocateFace>;
template struct GpuSum<heat::ReadPatch>;
template struct GpuSum<heat::ExtendTemperature>;

template struct GpuLoop<heat::AddInertia>;
template struct GpuLoop<heat::MoveLevel>;
template struct GpuSum<heat::MeasurePositive>;
template struct GpuLoop<AtCell<heat::MultiplyRow>>;
template struct GpuLoop<AtCell<heat::CoarsenRow>>;
template struct GpuLoop<AtCell<heat::RestrictCell>>;
template struct GpuLoop<AtCell<heat::ProlongCell>>;
template struct GpuLoop<heat::FactoriseTile>;
template struct GpuLoop<heat::SolveTile>;
template struct GpuLoop<heat::CopyCutCell>;
template struct GpuLoop<heat::AddHalo>;
template struct GpuLoop<heat::CoarsenCut>;

template struct GpuSum<heat::FindSourcePower<float>>;
template struct GpuSum<heat::FindSourcePower<double>>;
template struct GpuSum<heat::FindInflow<float>>;
template struct GpuSum<heat::FindInflow<double>>;
template struct GpuSum<heat::CheckFormula<float>>;
template struct GpuSum<heat::CheckFormula<double>>;

}  // namespace laplace
