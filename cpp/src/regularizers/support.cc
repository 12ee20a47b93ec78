#include "regularizers/support.h"

#include "base/settings.h"

namespace transartm {

std::vector<float> RowSums(const PhiContext& context, const Matrix& values,
                           std::span<const float> weights) {
  constexpr size_t kTaskRows = 4096;
  const std::vector<float> ones(values.stride(), 1.f);
  const float* factors = weights.empty() ? ones.data() : weights.data();
  const auto dot = simd::ActiveKernels().matrix.dot;
  std::vector<float> sums(values.rows());
  for (const BlockId block : context.blocks) {
    const RowRange rows = context.model.layout->block_rows[block];
    context.parallel_for((rows.size() + kTaskRows - 1) / kTaskRows, [&](size_t task) {
      const size_t begin = rows.begin + task * kTaskRows;
      for (size_t row = begin; row < std::min(rows.end, begin + kTaskRows); ++row) {
        sums[row] = dot(values.data(row), factors, values.stride());
      }
    });
  }
  return sums;
}

std::vector<float> TopicTotals(const ModelState& model) {
  const Matrix& mass = *model.topic_mass;
  std::vector<float> totals(mass.stride());
  for (size_t block = 0; block < mass.rows(); ++block) {
    AddScaled(mass.data(block), 1, totals.size(), totals.data());
  }
  return totals;
}

std::vector<float> WeightsByRow(const std::map<std::string, double>& weights, float missing,
                                const PhiContext& context, const std::string& what) {
  const Vocabulary& vocabulary = *context.model.layout->vocabulary;
  std::vector<float> by_row(vocabulary.size(), missing);
  bool any_known = false;
  for (const BlockId block : context.blocks) {
    for (const auto& [vertex, weight] : weights) {
      const std::optional<VertexId> row = vocabulary.Find(block, vertex);
      if (row) by_row[*row] = static_cast<float>(weight);
      any_known |= row.has_value();
    }
  }
  if (!any_known && !weights.empty()) {
    throw InvalidArgument(what + ": the model knows none of the vertices, such as " +
                          Quote(weights.begin()->first));
  }
  return by_row;
}

void RequireWeights(const std::map<std::string, double>& weights, double low,
                    const std::string& what) {
  for (const auto& [vertex, weight] : weights) {
    RequireRange(what + "[" + Quote(vertex) + "]", weight, low, 1e30);
  }
}

void RequireModality(const Regularizer& regularizer, const std::string& what) {
  if (regularizer.options().scope.modalities.empty()) {
    throw InvalidArgument(regularizer.name() + ": set modalities to the one that holds " + what);
  }
}

TopicFinder::TopicFinder(const Layout& layout, std::string owner)
    : layout_(layout), owner_(std::move(owner)) {
  for (size_t t = 0; t < layout.num_topics(); ++t) topics_[layout.topic_names[t]] = {t};
  for (const auto& [group, members] : layout.topic_groups) {
    for (const std::string& member : members) topics_[group].push_back(topics_.at(member)[0]);
  }
}

const std::vector<size_t>& TopicFinder::operator()(const std::string& name) const {
  if (!topics_.contains(name)) layout_.TopicMask({.topics = {name}}, owner_);  // throws
  return topics_.at(name);
}

}  // namespace transartm
