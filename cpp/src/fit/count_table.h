#pragma once

#include <memory>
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
  // Takes over `values`, and keeps their column `totals` unless those are empty. The rows of
  // `sparse_block`, if given, live in `sparse` instead.
  CountTable(const Layout& layout, const VertexMap& vertices, std::shared_ptr<Matrix> values,
             BlockSums totals, ProcessorPool& pool, SparseCounts* sparse = nullptr,
             BlockId sparse_block = 0);

  void Apply(const Moves& moves);
  // Valid until the next change.
  simd::Numerators Numerators(const std::vector<float>& floors);

 private:
  struct Change {
    uint32_t row;
    simd::Topic from, to;
    float weight;
  };

  void ApplyShare(const Moves& moves, size_t share, size_t num_shares,
                  std::vector<Change>& changes);
  void ApplyToTotals(const Moves& moves);

  const VertexMap& vertices_;
  ProcessorPool& pool_;
  std::shared_ptr<Matrix> values_;
  BlockSums totals_;
  SparseCounts* sparse_;
  BlockId sparse_block_;
  RowRange sparse_rows_;
  std::vector<BlockId> block_of_;
  Matrix float_totals_;
  Matrix inverse_totals_;
  std::vector<std::vector<Change>> changes_;  // by worker
};

}  // namespace transartm
