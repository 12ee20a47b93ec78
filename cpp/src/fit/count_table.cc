#include "fit/count_table.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace transartm {
namespace {

constexpr size_t kChangesAtOnce = 2048;
constexpr size_t kPrefetchDistance = 16;
constexpr size_t kFewestSharedEdges = 2048;

}  // namespace

CountTable::CountTable(const Layout& layout, const VertexMap& vertices,
                       std::shared_ptr<Matrix> values, BlockSums totals, double most_weight,
                       ProcessorPool& pool, std::optional<BlockId> word_block, SparseCounts* sparse)
    : vertices_(vertices),
      pool_(pool),
      values_(std::move(values)),
      totals_(std::move(totals)),
      sparse_(sparse),
      word_block_(word_block.value_or(0)),
      word_rows_(word_block ? layout.block_rows[*word_block] : RowRange{}),

      float_totals_(totals_.size(), layout.num_topics()),
      inverse_totals_(totals_.size(), layout.num_topics()),
      quantum_(std::ldexp(1.0, std::ilogb(std::max(most_weight, 1e-20)) - 56)),
      workers_(pool.size(), {std::vector<Change>(kChangesAtOnce + kPrefetchDistance),
                             std::vector<int64_t>(totals_.size() * values_->stride())}) {
  for (VertexId row = 0; row < layout.vocabulary->size(); ++row) {
    block_of_.push_back(layout.vocabulary->block_of(row));
  }
}

void CountTable::Apply(const Moves& moves) {
  const size_t num_shares = moves.last - moves.first < kFewestSharedEdges ? 1 : pool_.size();
  pool_.Run(num_shares, [&](size_t share, size_t worker) {
    ApplyShare(moves, share, num_shares, workers_[worker]);
  });
}

// Half the edges stay, and others are another thread's. Listing the rest first spares a branch that
// could not be predicted.
void CountTable::ApplyShare(const Moves& moves, size_t share, size_t num_shares, Worker& worker) {
  const bool removes = moves.from != nullptr;
  const simd::Topic* from = removes ? moves.from : moves.to;
  const simd::Topic* to = moves.to;
  const float* weights = moves.weights;
  const uint32_t* row_of = vertices_.rows().data();
  const VertexId* vertices = moves.batch.vertices.data();
  Change* changes = worker.changes.data();
  size_t count = 0;
  const auto flush = [&] {
    removes ? ApplyChanges<true>(count, worker) : ApplyChanges<false>(count, worker);
    count = 0;
  };
  const auto list = [&](size_t x, size_t entry) __attribute__((always_inline)) {
    const Change change{row_of[vertices[entry]], from[x], to[x], weights[x]};
    const uint32_t scrambled = change.row / 4 * 0x9E3779B1u;
    changes[count] = change;
    count +=
        (!removes | (change.from != change.to)) & (scrambled * uint64_t{num_shares} >> 32 == share);
    if (count == kChangesAtOnce) flush();
  };

  const size_t last = moves.last;
  if (moves.batch.edge_offsets.empty()) {
    for (size_t x = moves.first; x < last; ++x) list(x, x);
  } else {
    const uint32_t* offsets = moves.batch.edge_offsets.data();
    for (size_t x = moves.first; x < last; ++x) {
      for (size_t entry = offsets[x], end = offsets[x + 1]; entry < end; ++entry) list(x, entry);
    }
  }
  flush();
}

template <bool kRemoves>
void CountTable::ApplyChanges(size_t count, Worker& worker) {
  const Change* changes = worker.changes.data();
  float* values = values_->data();
  const size_t stride = values_->stride();
  const RowRange sparse_rows = sparse_ ? word_rows_ : RowRange{};
  const auto is_sparse = [=](size_t row) { return row - sparse_rows.begin < sparse_rows.size(); };
  const BlockId* block_of = totals_.size() > 1 ? block_of_.data() : nullptr;
  int64_t* const all_added = worker.added.data();
  const auto per_quantum = static_cast<float>(1 / quantum_);

  for (size_t i = 0; i < count; ++i) {
    if (const Change& soon = changes[i + kPrefetchDistance]; is_sparse(soon.row)) {
      sparse_->Prefetch(soon.row - sparse_rows.begin);
    } else {
      if (kRemoves) __builtin_prefetch(values + soon.row * stride + soon.from, 1);
      __builtin_prefetch(values + soon.row * stride + soon.to, 1);
    }
    const auto [row, from, to, weight] = changes[i];
    if (is_sparse(row)) {
      if (kRemoves) sparse_->Remove(row - sparse_rows.begin, from, weight);
      sparse_->Add(row - sparse_rows.begin, to, weight);
    } else {
      if (kRemoves) values[row * stride + from] -= weight;
      values[row * stride + to] += weight;
    }
    int64_t* added = all_added + (block_of ? block_of[row] * stride : 0);
    const auto quanta = static_cast<int64_t>(weight * per_quantum);
    if (kRemoves) added[from] -= quanta;
    added[to] += quanta;
  }
  pool_.CheckStop();
}

simd::Numerators CountTable::Numerators(const std::vector<float>& floors) {
  for (size_t block = 0; block < totals_.size(); ++block) {
    for (size_t t = 0; t < values_->columns(); ++t) {
      int64_t added = 0;
      for (const Worker& worker : workers_) added += worker.added[block * values_->stride() + t];
      const float total = float_totals_[block][t] =
          static_cast<float>(totals_[block][t] + static_cast<double>(added) * quantum_);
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
                              .word_block = word_block_,
                              .first_word = word_rows_.begin,
                              .num_words = word_rows_.size(),
                              .only_words = totals_.size() == 1 && word_rows_.size() > 0};
  if (sparse_) sparse_->Describe(numerators);
  return numerators;
}

}  // namespace transartm
