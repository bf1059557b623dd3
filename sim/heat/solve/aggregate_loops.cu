// The loops of Aggregation that a GPU runs.
#include "sim/device/cuda/any_backend.cuh"
#include "sim/heat/solve/aggregate_loops.hpp"

namespace laplace {

template struct GpuLoop<AtCell<heat::SurveyNodes<heat::CellGraph>>>;
template struct GpuLoop<AtCell<heat::SurveyNodes<heat::MatrixGraph>>>;
template struct GpuLoop<AtCell<heat::SurveyNodes<heat::NodeGraph>>>;
template struct GpuLoop<AtCell<heat::JoinNodes<heat::CellGraph>>>;
template struct GpuLoop<AtCell<heat::JoinNodes<heat::MatrixGraph>>>;
template struct GpuLoop<AtCell<heat::JoinNodes<heat::NodeGraph>>>;
template struct GpuLoop<AtCell<heat::NumberAggregates<heat::CellGraph>>>;
template struct GpuLoop<AtCell<heat::NumberAggregates<heat::MatrixGraph>>>;
template struct GpuLoop<AtCell<heat::NumberAggregates<heat::NodeGraph>>>;
template struct GpuLoop<heat::SumLinks<heat::CellGraph>>;
template struct GpuLoop<heat::SumLinks<heat::MatrixGraph>>;
template struct GpuLoop<heat::SumLinks<heat::NodeGraph>>;
template struct GpuLoop<heat::GatherResidual<heat::CellGraph>>;
template struct GpuLoop<heat::GatherResidual<heat::MatrixGraph>>;
template struct GpuLoop<heat::GatherResidual<heat::NodeGraph>>;
template struct GpuLoop<heat::SpreadCorrection>;
template struct GpuLoop<heat::RelaxNode>;
template struct GpuLoop<heat::ReduceRightSide>;
template struct GpuLoop<heat::MultiplyByInverse>;

}  // namespace laplace
