// The members of Sampler for batches on other machines. Each machine samples its own edges, and the
// counts are exchanged between sweeps, as in D. Newman, A. Asuncion, P. Smyth and M. Welling,
// "Distributed Algorithms for Topic Models" (2009).

#include <algorithm>

#include "base/hash.h"
#include "fit/remote_sweeps.h"
#include "fit/sampler.h"

namespace transartm {
namespace {

// More lose quality, and fewer cost more traffic than they gain.
constexpr size_t kSweepsPerExchange = 2;

void AddCounts(const Matrix& counts, RowTasks& rows, Matrix& values, BlockSums& totals) {
  const BlockSums sums = rows.ForEach([&](const RowTasks::Tile& tile) {
    const float* added = counts.data(tile.rows.begin);
    float* out = values.data(tile.rows.begin);
    for (size_t i = 0; i < tile.rows.size() * counts.stride(); ++i) out[i] += added[i];
    simd::ActiveKernels().matrix.add_column_sums(added, tile.rows.size(), counts.stride(),
                                                 tile.sums);
  });
  for (size_t block = 0; block < sums.size(); ++block) {
    for (size_t t = 0; t < counts.columns(); ++t) totals[block][t] += sums[block][t];
  }
}

}  // namespace

double Sampler::SweepRemotely(const Round& round, bool counted) {
  const std::shared_ptr<const ModelState> model = training_.store.state();
  const auto exchange = [&](size_t num_sweeps, uint64_t seed) {
    CountTable table = MakeTable(round, counted);
    BlockSums totals = table.first_totals();
    if (remote_counts_) AddCounts(*remote_counts_, m_step_.rows(), table.values(), totals);
    remote_counts_ = nullptr;
    remote_counts_ = m_step_.ZeroCounters();
    return remote_->Sweep({training_.options, *model, e_step_.vertices()},
                          {table.values(), totals, Floors(round), counted, num_sweeps, seed},
                          topics_, *remote_counts_);
  };
  // A checkpoint holds the topics, but not their counts.
  if (counted && !remote_counts_) exchange(0, 0);
  const size_t step = counted ? kSweepsPerExchange : round.num_sweeps;
  double moved = 0;
  for (size_t done = 0; done < round.num_sweeps; done += step) {
    moved = exchange(std::min(step, round.num_sweeps - done), Combine(round.seed, done));
  }
  return moved / static_cast<double>(training_.data.num_edges());
}

std::shared_ptr<Matrix> Sampler::CopyRemoteCounts() {
  std::shared_ptr<Matrix> counters = m_step_.SpareMatrix();
  std::copy_n(remote_counts_->data(), counters->rows() * counters->stride(), counters->data());
  return counters;
}

double Sampler::SweepShard(const SweepRequest& request, std::shared_ptr<Matrix> values) {
  const auto num_edges = static_cast<double>(training_.data.num_edges());
  if (num_edges == 0) return 0;
  CountTable table(*layout_, e_step_.vertices(), std::move(values), request.totals, most_weight_,
                   training_.pool, word_block_);
  return num_edges *
         Sweep({{}, {}, request.floors, request.num_sweeps, request.seed}, table, request.counted);
}

}  // namespace transartm
