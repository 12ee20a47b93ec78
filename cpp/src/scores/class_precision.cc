#include "transartm/scores/class_precision.h"

#include <algorithm>

#include "base/stop_check.h"
#include "base/text.h"
#include "interfaces/counterparts.h"
#include "scores/block_fields.h"
#include "simd/kernels.h"

namespace transartm {
namespace {

class SameBatches : public BatchSource {
 public:
  explicit SameBatches(Collection data) : data_(std::move(data)) {}

  std::shared_ptr<const Batch> Load(size_t index) const override { return data_.LoadBatch(index); }
  bool in_memory() const override { return data_.in_memory(); }

 private:
  Collection data_;
};

// The same data with one modality renamed. A model sums out the vertices that it does not know.
Collection Disguised(const Collection& data, const std::string& modality) {
  const Vocabulary& original = data.vocabulary();
  auto vocabulary = std::make_shared<Vocabulary>();
  for (Block block : original.blocks()) {
    if (block.modality == modality) block.modality += " (hidden from the model)";
    vocabulary->AddBlock(block);
  }
  for (VertexId vertex = 0; vertex < original.size(); ++vertex) {
    vocabulary->Add(original.block_of(vertex), original.name(vertex));
  }
  return {vocabulary, data.statistics(), std::make_shared<SameBatches>(data), data.metadata(),
          data.ordered()};
}

// Nothing where no label has a positive probability.
std::optional<std::string_view> LikeliestLabel(const ModelState& model, BlockId block,
                                               const float* theta) {
  const auto dot = simd::ActiveKernels().matrix.dot;
  const RowRange rows = model.layout->block_rows[block];
  std::optional<std::string_view> label;
  float best = 0;
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const float probability = dot(model.phi->data(row), theta, model.phi->stride());
    if (probability <= best) continue;
    best = probability;
    label = model.layout->vocabulary->name(static_cast<VertexId>(row));
  }
  return label;
}

NamedValues Precision(const ModelState& model, BlockId block, const ScoredCollection& source,
                      const Matrix& theta) {
  const Collection& data = source.collection;
  const Vocabulary& vocabulary = data.vocabulary();
  const Block& labels = model.layout->vocabulary->blocks()[block];
  std::vector<bool> is_label(vocabulary.blocks().size());
  for (const BlockId each : CounterpartsOf(labels, vocabulary)) is_label[each] = true;

  StopCheck check_stop(source.monitor);
  double labelled = 0, right = 0;
  std::vector<std::string_view> own;
  for (size_t index = 0, position = 0; index < data.num_batches(); ++index) {
    const std::shared_ptr<const Batch> batch = data.LoadBatch(index);
    for (size_t d = 0; d < batch->num_containers(); ++d, ++position) {
      check_stop();
      own.clear();
      for (size_t x = batch->container_offsets[d]; x < batch->container_offsets[d + 1]; ++x) {
        for (const VertexId vertex : batch->edge(x)) {
          if (is_label[vocabulary.block_of(vertex)]) own.push_back(vocabulary.name(vertex));
        }
      }
      if (own.empty()) continue;
      ++labelled;
      const auto guess = LikeliestLabel(model, block, theta.data(position));
      right += guess && std::ranges::count(own, *guess) > 0;
    }
  }
  if (labelled == 0) {
    throw InvalidArgument("class precision: no container has a label of the modality " +
                          Quote(labels.modality));
  }
  return {{"", right / labelled}, {"containers", labelled}};
}

}  // namespace

ClassPrecision::ClassPrecision(ScoreOptions options) : Score(kKind, std::move(options)) {
  const Scope& scope = this->options().scope;
  if (scope.modalities.size() != 1 || !scope.topics.empty()) {
    throw InvalidArgument(name() + ": modalities must name the one modality of the labels, and " +
                          "topics must be left out");
  }
}

NamedValues ClassPrecision::Evaluate(const ScoreContext& context) const {
  const ScoredCollection& source = *context.source;
  const Matrix theta =
      source.transform(Disguised(source.collection, options().scope.modalities[0]));
  return ForEachBlock(
      context, [&](BlockId block) { return Precision(context.model, block, source, theta); });
}

}  // namespace transartm
