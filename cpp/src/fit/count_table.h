#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "em/row_tasks.h"
#include "em/vertex_map.h"
#include "fit/sparse_counts.h"

namespace transartm {

// The edges [first, last) of a batch change topics. The arrays are by edge of the batch.
struct Moves {
  const Batch& batch;
  size_t first;
  size_t last;
  const float* weights;
  const simd::Topic* from;  // null if they had none
  const simd::Topic* to;
};

// Counts by vertex and topic that follow the sampled topics. Threads divide the rows, so each
// receives its changes in input order whatever their number.
class CountTable {
 public:
  // Takes over `values`, whose column sums are `totals`. No block's counts will sum to more than
  // `most_weight`. The rows of `word_block` live in `sparse` instead, if that is given.
  CountTable(const Layout& layout, const VertexMap& vertices, std::shared_ptr<Matrix> values,
             BlockSums totals, double most_weight, ProcessorPool& pool,
             std::optional<BlockId> word_block = {}, SparseCounts* sparse = nullptr);

  void Apply(const Moves& moves);
  Matrix& values() { return *values_; }
  const BlockSums& first_totals() const { return totals_; }
  // Valid until the next change.
  simd::Numerators Numerators(const std::vector<float>& floors);

 private:
  struct Change {
    uint32_t row;
    simd::Topic from, to;
    float weight;
  };

  struct alignas(64) Worker {
    std::vector<Change> changes;
    // What its changes have added to the totals, by block and topic, in whole quanta. Unlike
    // floats, these sum to the same bits however the changes were divided.
    std::vector<int64_t> added;
  };

  void ApplyShare(const Moves& moves, size_t share, size_t num_shares, Worker& worker);
  template <bool kRemoves>
  void ApplyChanges(size_t count, Worker& worker);

  const VertexMap& vertices_;
  ProcessorPool& pool_;
  std::shared_ptr<Matrix> values_;
  BlockSums totals_;
  SparseCounts* sparse_;
  BlockId word_block_;
  RowRange word_rows_;
  std::vector<BlockId> block_of_;
  Matrix float_totals_;
  Matrix inverse_totals_;
  double quantum_;
  std::vector<Worker> workers_;
};

}  // namespace transartm
