#include "transartm/prediction.h"

#include <algorithm>
#include <unordered_map>

#include "base/memory.h"
#include "base/sums.h"
#include "base/text.h"
#include "model/layouts.h"
#include "recommend/top_n.h"
#include "transartm/error.h"

namespace transartm {
namespace {

void Normalise(std::span<float> values) {
  const double total = Sum(values);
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
void ConditionOn(const ModelState& state, BlockId block, const GivenVertex& given,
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
      ConditionOn(*state_, given[i], options_.given[i], monitor, theta.values);
    }
    return theta;
  }

  // Calls use(query, its distribution) from many threads.
  template <typename Use>
  void ForEachDistribution(const Matrix& theta, const Monitor& monitor, const Use& use) const {
    ProcessorPool pool(model_.options()->num_threads, monitor);
    const Matrix& phi = *state_->phi;
    const RowRange rows = state_->layout->block_rows[block_];
    const recommend::ItemPanels panels(
        rows.size(), phi.columns(),
        [&](size_t v, float* row) { std::ranges::copy(phi[rows.begin + v], row); }, pool);
    // A topic may be dead in this block alone.
    const Matrix sums = ColumnSums(phi, *state_->layout);
    panels.Score(
        theta.rows(),
        [&](size_t q, size_t, float* scaled) {
          double total = 0;
          for (size_t t = 0; t < phi.columns(); ++t) total += double{theta[q][t]} * sums[block_][t];
          for (size_t t = 0; t < phi.columns(); ++t) {
            if (total > 0 && sums[block_][t] > 0)
              scaled[t] = static_cast<float>(theta[q][t] / total);
          }
        },
        [&](size_t q, size_t, const float*, const float* distribution) {
          use(q, std::span(distribution, rows.size()));
        },
        pool);
  }

 private:
  MasterModel model_;
  const std::shared_ptr<const ModelState> state_;
  const PredictOptions& options_;
  const BlockId block_;
};

}  // namespace

Prediction Predict(const MasterModel& model, const Collection& data, const PredictOptions& options,
                   const Monitor& monitor) {
  Predictor predictor(model, options);
  Matrix values(predictor.num_queries(data), predictor.num_vertices());
  Theta theta = predictor.Infer(data, monitor);
  predictor.ForEachDistribution(theta.values, monitor, [&](size_t q, std::span<const float> row) {
    std::ranges::copy(row, values.data(q));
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
  predictor.ForEachDistribution(theta.values, monitor, [&](size_t q, std::span<const float> row) {
    size_t at = q * width;
    for (const auto& [vertex, probability] : recommend::TopN(row, width)) {
      top.vertices[at] = vertex;
      top.probabilities[at++] = probability;
    }
  });
  return top;
}

}  // namespace transartm
