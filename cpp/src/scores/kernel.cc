#include "transartm/scores/kernel.h"

#include <algorithm>

#include "base/settings.h"
#include "interfaces/vertex_topics.h"

namespace transartm {

TopicKernel::TopicKernel(ScoreOptions options, double threshold)
    : TopicScore(kKind, std::move(options)), threshold_(threshold) {
  RequireRange(name() + ": threshold", threshold, 1e-9, 1);
}

TopicKernel::TopicKernel(const Parameters& parameters)
    : TopicKernel(ScoreOptions::From(parameters),
                  parameters.Number("threshold", kDefaultThreshold)) {}

void TopicKernel::Describe(Parameters& parameters) const {
  parameters.Set("threshold", threshold_);
}

TopicTable::Columns TopicKernel::EvaluateTopics(const BlockContext& context) const {
  const ModelState& model = context.model;
  const size_t count = context.topics.size();
  std::vector<double> size(count), purity(count), contrast(count), shares(model.num_topics());
  const RowRange rows = model.layout->block_rows[context.block];
  for (size_t row = rows.begin; row < rows.end; ++row) {
    TopicsOfVertex(model, context.block, row, shares);
    for (size_t i = 0; i < count; ++i) {
      const size_t t = context.topics[i];
      if (shares[t] < threshold_) continue;
      ++size[i];
      purity[i] += (*model.phi)[row][t];
      contrast[i] += shares[t];
    }
  }
  for (size_t i = 0; i < count; ++i) contrast[i] /= std::max(size[i], 1.0);
  return {{"size", size}, {"purity", purity}, {"contrast", contrast}};
}

}  // namespace transartm
