#include "transartm/prediction.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "parallel/processor_pool.h"
#include "simd/kernels.h"
#include "transartm/error.h"

namespace transartm {
namespace {

constexpr size_t kTaskContainers = 16;

void Normalise(std::span<float> values) {
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  for (float& value : values) value = total > 0 ? static_cast<float>(value / total) : 0;
}

// The block of each given vertex, in the type of the block to predict.
std::vector<BlockId> GivenBlocks(const Layout& layout, BlockId predicted,
                                 const std::vector<GivenVertex>& given, size_t num_containers) {
  std::vector<BlockId> blocks;
  for (const auto& [modality, names] : given) {
    if (names.size() != 1 && names.size() != num_containers) {
      throw InvalidArgument("given: " + Quote(modality) + " needs one vertex, or one for each of " +
                            "the " + std::to_string(num_containers) + " containers, not " +
                            std::to_string(names.size()));
    }
    blocks.push_back(layout.OnlyBlock(modality, layout.vocabulary->blocks()[predicted].type));
  }
  return blocks;
}

// Turns theta into p(t | d, u) for a given vertex u of each container.
void Condition(const ModelState& state, BlockId block, const GivenVertex& given,
               const Monitor& monitor, Matrix& theta) {
  std::vector<std::string> unknown;
  for (size_t d = 0; d < theta.rows(); ++d) {
    const std::string& name = given.names[given.names.size() == 1 ? 0 : d];
    if (const std::optional<VertexId> row = state.layout->vocabulary->Find(block, name)) {
      for (size_t t = 0; t < theta.columns(); ++t) theta[d][t] *= (*state.phi)[*row][t];
      Normalise(theta[d]);
    } else if (d < given.names.size()) {
      unknown.push_back(name);
    }
  }
  if (!unknown.empty()) {
    monitor.Warn("given: the model does not know the " + given.modality + " " + QuoteList(unknown) +
                 ", which it leaves out");
  }
}

}  // namespace

Prediction Predict(const MasterModel& model, const Collection& data, const PredictOptions& options,
                   const Monitor& monitor) {
  MasterModel snapshot = model;
  const std::shared_ptr<const ModelState> state = snapshot.state();
  const Layout& layout = *state->layout;
  const BlockId block = layout.OnlyBlock(options.modality, options.transaction_type);
  const std::vector<BlockId> given =
      GivenBlocks(layout, block, options.given, data.num_containers());
  const RowRange rows = layout.block_rows[block];
  Matrix values(data.num_containers(), rows.size());

  if (!options.use_labels && layout.vocabulary->Modalities().size() > 1) {
    ModelOptions blind = *snapshot.options();
    blind.modality_weights[layout.vocabulary->blocks()[block].modality] = 0;
    snapshot.SetOptions(std::move(blind));
  }
  Theta theta = snapshot.Transform(data, monitor);
  for (size_t i = 0; i < given.size(); ++i) {
    Condition(*state, given[i], options.given[i], monitor, theta.values);
  }

  const auto dot = simd::ActiveKernels().matrix.dot;
  ProcessorPool pool(snapshot.options()->num_threads, monitor);
  pool.Run((values.rows() + kTaskContainers - 1) / kTaskContainers, [&](size_t task, size_t) {
    const size_t first = task * kTaskContainers,
                 last = std::min(values.rows(), first + kTaskContainers);
    for (size_t v = 0; v < rows.size(); ++v) {
      const float* phi = state->phi->data(rows.begin + v);
      for (size_t d = first; d < last; ++d) {
        values[d][v] = dot(theta.values.data(d), phi, theta.values.stride());
      }
    }
    for (size_t d = first; d < last; ++d) Normalise(values[d]);
  });
  return {std::move(theta.container_ids), block, std::move(values)};
}

}  // namespace transartm
