#include "transartm/prediction.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "base/memory.h"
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
    const std::optional<VertexId> row = state.layout->vocabulary->Find(block, name);
    if (row && !state.layout->IsUnseen(*row)) {
      for (size_t t = 0; t < theta.columns(); ++t) theta[d][t] *= (*state.phi)[*row][t];
      Normalise(theta[d]);
    } else if (d < given.names.size() && !name.empty()) {
      unknown.push_back(name);
    }
  }
  if (!unknown.empty()) {
    monitor.Warn("given: the model does not know the " + given.modality + " " + QuoteList(unknown) +
                 ", which it leaves out");
  }
}

Theta RowsOf(const Theta& theta, const std::vector<std::string>& ids) {
  constexpr size_t kSeveral = SIZE_MAX;
  std::unordered_map<std::string_view, size_t> rows;
  for (size_t d = 0; d < theta.container_ids.size(); ++d) {
    if (const auto [place, is_new] = rows.emplace(theta.container_ids[d], d); !is_new) {
      place->second = kSeveral;
    }
  }
  Theta chosen{.values = Matrix(ids.size(), theta.values.columns())};
  for (const std::string& id : ids) {
    const auto found = rows.find(id);
    if (found == rows.end() || found->second == kSeveral) {
      throw InvalidArgument(std::string("given: the data has ") +
                            (found == rows.end() ? "no container " : "several containers ") +
                            Quote(id));
    }
    std::ranges::copy(theta.values[found->second], chosen.values.data(chosen.container_ids.size()));
    chosen.container_ids.push_back(id);
  }
  return chosen;
}

// What a prediction starts from: each query's topics, given the rest of the transaction.
class Predictor {
 public:
  Predictor(const MasterModel& model, const PredictOptions& options)
      : model_(model.Snapshot()),
        state_(model_.state()),
        options_(options),
        block_(state_->layout->OnlyBlock(options.modality, options.transaction_type)) {}

  BlockId block() const { return block_; }
  size_t num_vertices() const { return state_->layout->block_rows[block_].size(); }
  size_t num_queries(const Collection& data) const {
    return options_.containers ? options_.containers->size() : data.num_containers();
  }
  size_t num_threads() const { return model_.options()->num_threads; }

  Theta Infer(const Collection& data, const Monitor& monitor) {
    const Layout& layout = *state_->layout;
    const std::vector<BlockId> given =
        GivenBlocks(layout, block_, options_.given, num_queries(data));
    if (!options_.use_labels && layout.vocabulary->Modalities().size() > 1) {
      ModelOptions blind = *model_.options();
      blind.modality_weights[layout.vocabulary->blocks()[block_].modality] = 0;
      model_.SetOptions(std::move(blind));
    }
    Theta theta = model_.Transform(data, monitor);
    if (options_.containers) theta = RowsOf(theta, *options_.containers);
    for (size_t i = 0; i < given.size(); ++i) {
      Condition(*state_, given[i], options_.given[i], monitor, theta.values);
    }
    return theta;
  }

  // Writes the distributions of `count` containers from `first` on into `out`, from `out_row` on.
  void Fill(const Matrix& theta, size_t first, size_t count, Matrix& out, size_t out_row) const {
    const auto dot = simd::ActiveKernels().matrix.dot;
    const RowRange rows = state_->layout->block_rows[block_];
    for (size_t v = 0; v < rows.size(); ++v) {
      const float* phi = state_->phi->data(rows.begin + v);
      for (size_t d = 0; d < count; ++d) {
        out[out_row + d][v] = dot(theta.data(first + d), phi, theta.stride());
      }
    }
    for (size_t d = 0; d < count; ++d) Normalise(out[out_row + d]);
  }

 private:
  MasterModel model_;
  const std::shared_ptr<const ModelState> state_;
  const PredictOptions& options_;
  const BlockId block_;
};

// Calls task(first, count, worker) for short runs of containers.
template <typename Task>
void ForRuns(ProcessorPool& pool, size_t containers, const Task& task) {
  pool.Run((containers + kTaskContainers - 1) / kTaskContainers, [&](size_t run, size_t worker) {
    const size_t first = run * kTaskContainers;
    task(first, std::min(kTaskContainers, containers - first), worker);
  });
}

}  // namespace

Prediction Predict(const MasterModel& model, const Collection& data, const PredictOptions& options,
                   const Monitor& monitor) {
  Predictor predictor(model, options);
  Matrix values(predictor.num_queries(data), predictor.num_vertices());
  Theta theta = predictor.Infer(data, monitor);
  ProcessorPool pool(predictor.num_threads(), monitor);
  ForRuns(pool, values.rows(), [&](size_t first, size_t count, size_t) {
    predictor.Fill(theta.values, first, count, values, first);
  });
  return {std::move(theta.container_ids), predictor.block(), std::move(values)};
}

TopPrediction PredictTop(const MasterModel& model, const Collection& data, size_t count,
                         const PredictOptions& options, const Monitor& monitor) {
  Predictor predictor(model, options);
  const size_t containers = predictor.num_queries(data), vertices = predictor.num_vertices();
  const size_t width = std::min(count, vertices);
  RequireMemory(static_cast<double>(containers * width) * (sizeof(VertexId) + sizeof(float)),
                "the predictions");
  TopPrediction top{predictor.block(), width, std::vector<VertexId>(containers * width),
                    std::vector<float>(containers * width)};
  const Theta theta = predictor.Infer(data, monitor);
  std::vector<VertexId> all(vertices);
  std::iota(all.begin(), all.end(), VertexId{0});

  ProcessorPool pool(predictor.num_threads(), monitor);
  std::vector<Matrix> scratch(pool.size());
  ForRuns(pool, containers, [&](size_t first, size_t size, size_t worker) {
    if (scratch[worker].empty()) scratch[worker] = Matrix(kTaskContainers, vertices);
    predictor.Fill(theta.values, first, size, scratch[worker], 0);
    for (size_t d = 0; d < size; ++d) {
      const float* row = scratch[worker].data(d);
      VertexId* best = top.vertices.data() + (first + d) * width;
      std::partial_sort_copy(
          all.begin(), all.end(), best, best + width,
          [row](VertexId a, VertexId b) { return row[a] > row[b] || (row[a] == row[b] && a < b); });
      std::transform(best, best + width, top.probabilities.data() + (first + d) * width,
                     [row](VertexId v) { return row[v]; });
    }
  });
  return top;
}

}  // namespace transartm
