#include "fit/count_table.h"

#include <algorithm>
#include <utility>

namespace transartm {
namespace {

constexpr size_t kChangesAtOnce = 2048;
constexpr size_t kPrefetchDistance = 16;
constexpr size_t kFewestSharedEdges = 2048;

}  // namespace

CountTable::CountTable(const Layout& layout, const VertexMap& vertices,
                       std::shared_ptr<Matrix> values, BlockSums totals, ProcessorPool& pool,
                       SparseCounts* sparse, BlockId sparse_block)
    : vertices_(vertices),
      pool_(pool),
      values_(std::move(values)),
      totals_(std::move(totals)),
      sparse_(sparse),
      sparse_block_(sparse_block),
      sparse_rows_(sparse ? layout.block_rows[sparse_block] : RowRange{}),

      float_totals_(totals_.size(), layout.num_topics()),
      inverse_totals_(totals_.size(), layout.num_topics()),
      changes_(pool.size()) {
  for (VertexId row = 0; row < layout.vocabulary->size(); ++row) {
    block_of_.push_back(layout.vocabulary->block_of(row));
  }
}

void CountTable::Apply(const Moves& moves) {
  const size_t num_shares = moves.last - moves.first < kFewestSharedEdges ? 1 : pool_.size();
  pool_.Run(num_shares, [&](size_t share, size_t worker) {
    ApplyShare(moves, share, num_shares, changes_[worker]);
    if (share + 1 == num_shares && !totals_.empty()) ApplyToTotals(moves);
  });
}

void CountTable::ApplyShare(const Moves& moves, size_t share, size_t num_shares,
                            std::vector<Change>& changes) {
  changes.resize(kChangesAtOnce + kPrefetchDistance);
  const uint32_t* row_of = vertices_.rows().data();
  float* values = values_->data();
  const size_t stride = values_->stride();
  const RowRange sparse_rows = sparse_rows_;
  const auto is_sparse = [&](size_t row) { return row - sparse_rows.begin < sparse_rows.size(); };

  const auto apply = [&](size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const auto [row, from, to, weight] = changes[i];
      if (const Change& soon = changes[i + kPrefetchDistance]; is_sparse(soon.row)) {
        sparse_->Prefetch(soon.row - sparse_rows.begin);
      } else {
        __builtin_prefetch(values + soon.row * stride + soon.from, 1);
        __builtin_prefetch(values + soon.row * stride + soon.to, 1);
      }
      if (is_sparse(row)) {
        if (moves.from) sparse_->Remove(row - sparse_rows.begin, from, weight);
        sparse_->Add(row - sparse_rows.begin, to, weight);
      } else {
        if (moves.from) values[row * stride + from] -= weight;
        values[row * stride + to] += weight;
      }
    }
    pool_.CheckStop();
  };

  // Half the edges stay and others are another thread's. Listing the rest first spares a branch
  // that could not be predicted.
  size_t count = 0;
  for (size_t x = moves.first; x < moves.last; ++x) {
    const simd::Topic to = moves.to[x];
    const simd::Topic from = moves.from ? moves.from[x] : to;
    const bool moved = !moves.from | (from != to);
    for (const VertexId vertex : moves.batch.edge(x)) {
      const uint32_t row = row_of[vertex];
      changes[count] = {row, from, to, moves.weights[x]};
      const uint32_t scrambled = row / 4 * 0x9E3779B1u;
      count += moved & (uint64_t{scrambled} * num_shares >> 32 == share);
      if (count == kChangesAtOnce) apply(std::exchange(count, 0));
    }
  }
  apply(count);
}

void CountTable::ApplyToTotals(const Moves& moves) {
  const uint32_t* row_of = vertices_.rows().data();
  const bool one_block = totals_.size() == 1;
  for (size_t x = moves.first; x < moves.last; ++x) {
    const bool stays = moves.from && moves.from[x] == moves.to[x];
    const double weight = moves.weights[x] * static_cast<float>(!stays);
    for (const VertexId vertex : moves.batch.edge(x)) {
      double* totals = totals_[one_block ? 0 : block_of_[row_of[vertex]]].data();
      if (moves.from) totals[moves.from[x]] -= weight;
      totals[moves.to[x]] += weight;
    }
  }
}

simd::Numerators CountTable::Numerators(const std::vector<float>& floors) {
  for (size_t block = 0; block < totals_.size(); ++block) {
    for (size_t t = 0; t < values_->columns(); ++t) {
      const float total = float_totals_[block][t] = static_cast<float>(totals_[block][t]);
      inverse_totals_[block][t] = total > 1e-20f ? 1 / total : 0;
    }
  }
  simd::Numerators numerators{.topics = values_->columns(),
                              .stride = values_->stride(),
                              .row_of = vertices_.rows().data(),
                              .block_of = block_of_.data(),
                              .dense = values_->data(),
                              .totals = float_totals_.data(),
                              .inverse_totals = inverse_totals_.data(),
                              .floors = floors.data(),
                              .first_sparse = sparse_rows_.begin,
                              .sparse_block = sparse_block_};
  if (sparse_) sparse_->Describe(numerators);
  return numerators;
}

}  // namespace transartm
