#include "transartm/scores/background_share.h"

#include <cmath>
#include <numeric>

#include "base/settings.h"
#include "interfaces/vertex_topics.h"
#include "scores/block_fields.h"

namespace transartm {

BackgroundShare::BackgroundShare(ScoreOptions options, double threshold)
    : Score(kKind, std::move(options)), threshold_(threshold) {
  RequireRange(name() + ": threshold", threshold, 0, 100);
  if (!this->options().scope.topics.empty()) {
    throw InvalidArgument(name() +
                          " cannot be limited to topics; TopicMass gives the share of the " +
                          "counts that some topics hold");
  }
}

BackgroundShare::BackgroundShare(const Parameters& parameters)
    : BackgroundShare(ScoreOptions::From(parameters),
                      parameters.Number("threshold", kDefaultThreshold)) {}

void BackgroundShare::Describe(Parameters& parameters) const {
  parameters.Set("threshold", threshold_);
}

NamedValues BackgroundShare::Evaluate(const ScoreContext& context) const {
  return ForEachBlock(context, [&](BlockId block) { return EvaluateBlock(context.model, block); });
}

NamedValues BackgroundShare::EvaluateBlock(const ModelState& model, BlockId block) const {
  const std::span<const float> mass = (*model.topic_mass)[block];
  const double total = std::accumulate(mass.begin(), mass.end(), 0.0);
  const RowRange rows = model.layout->block_rows[block];
  std::vector<double> shares(mass.size());
  double vertices = 0, weight = 0;
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const double count = TopicsOfVertex(model, block, row, shares);
    double divergence = 0;
    for (size_t t = 0; t < shares.size(); ++t) {
      if (shares[t] > 0) divergence += shares[t] * std::log(shares[t] * total / mass[t]);
    }
    if (divergence > threshold_) continue;
    vertices += 1 / static_cast<double>(rows.size());
    if (count > 0) weight += count / total;
  }
  return {{"", vertices}, {"weight", weight}};
}

}  // namespace transartm
