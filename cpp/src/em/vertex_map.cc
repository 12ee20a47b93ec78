#include "em/vertex_map.h"

#include <algorithm>

#include "base/settings.h"
#include "simd/kernels.h"
#include "transartm/limits.h"

namespace transartm {
namespace {

constexpr uint64_t kHeavyOccurrences = 100'000;

double WeightOf(const std::map<std::string, double>& weights, const std::string& name) {
  const auto found = weights.find(name);
  return found == weights.end() ? 1 : found->second;
}

float SumOf(const float* values, size_t count) {
  constexpr size_t kChains = 8;  // independent, so that the additions overlap
  float sums[kChains] = {};
  size_t i = 0;
  for (; i + kChains <= count; i += kChains) {
    for (size_t j = 0; j < kChains; ++j) sums[j] += values[i + j];
  }
  for (; i < count; ++i) sums[0] += values[i];
  for (size_t j = 1; j < kChains; ++j) sums[0] += sums[j];
  return sums[0];
}

// A model that was loaded, or that has several blocks, lists its training data's vertices in the
// same order under other ids. Trying the `next` row first spares those a cache miss each.
uint32_t RowOf(const Layout& layout, BlockId block, std::string_view name, size_t& next) {
  const Vocabulary& known = *layout.vocabulary;
  if (next < layout.block_rows[block].end && known.name(static_cast<VertexId>(next)) == name) {
    return static_cast<uint32_t>(next++);
  }
  const std::optional<VertexId> row = known.Find(block, name);
  if (row && *row > next) next = *row + 1;
  return row.value_or(simd::kUnknownRow);
}

}  // namespace

VertexMap::VertexMap(const Layout& layout, const ModelOptions& options, const Collection& data)
    : vocabulary_(data.vocabulary()), rows_(vocabulary_.size(), simd::kUnknownRow) {
  std::vector<std::optional<BlockId>> model_blocks;
  for (const Block& block : vocabulary_.blocks()) {
    model_blocks.push_back(layout.BlockFor(block));
    const double tau = WeightOf(options.transaction_weights, block.type);
    const double single = tau * WeightOf(options.modality_weights, block.modality);
    if (single > kMaxTypeWeight) {
      RequireRange("transaction_weights times modality_weights", single, 0, kMaxTypeWeight);
    }
    joint_factors_.push_back(static_cast<float>(tau));
    single_factors_.push_back(static_cast<float>(single));
    weighted_ |= tau != 1 || single != 1;
  }

  const bool same_ids = layout.vocabulary.get() == &vocabulary_;
  const std::vector<uint64_t>& occurrences = data.statistics().vertex_occurrences;
  std::vector<size_t> next_rows;
  for (const RowRange& rows : layout.block_rows) next_rows.push_back(rows.begin);
  for (VertexId vertex = 0; vertex < rows_.size(); ++vertex) {
    if (occurrences[vertex] == 0) continue;
    if (same_ids) {
      rows_[vertex] = vertex;
    } else if (const std::optional<BlockId> block = model_blocks[vocabulary_.block_of(vertex)]) {
      rows_[vertex] = RowOf(layout, *block, vocabulary_.name(vertex), next_rows[*block]);
    }
    if (!layout.unseen.empty() && rows_[vertex] != simd::kUnknownRow &&
        layout.IsUnseen(rows_[vertex])) {
      rows_[vertex] = simd::kUnknownRow;
    }
    const bool known = rows_[vertex] != simd::kUnknownRow;
    all_known_ &= known;
    any_known_ |= known;
    if (known && occurrences[vertex] > kHeavyOccurrences) heavy_rows_.push_back(rows_[vertex]);
  }
}

size_t VertexMap::CountUnknown(std::span<const VertexId> edge) const {
  return std::count_if(edge.begin(), edge.end(),
                       [&](VertexId vertex) { return rows_[vertex] == simd::kUnknownRow; });
}

float VertexMap::Weigh(const Batch& batch, size_t first, size_t count, float* weights) const {
  std::copy_n(batch.weights.data() + first, count, weights);
  if (weighted_ || !all_known_) {
    for (size_t i = 0; i < count; ++i) {
      const std::span<const VertexId> edge = batch.edge(first + i);
      const bool counts = all_known_ || CountUnknown(edge) < edge.size();
      weights[i] *= counts ? Factor(vocabulary_.block_of(edge[0]), edge.size()) : 0;
    }
  }
  return SumOf(weights, count);
}

}  // namespace transartm
