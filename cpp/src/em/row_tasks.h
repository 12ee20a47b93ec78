#pragma once

#include <functional>
#include <vector>

#include "parallel/processor_pool.h"
#include "transartm/model_state.h"

namespace transartm {

// A table of doubles with a padded row of topics for each block.
using BlockSums = std::vector<std::vector<double>>;

// Parallel loops over the rows of Phi, in tiles that fit the first-level cache. The tiles depend on
// the layout alone, so sums are the same on any number of threads.
class RowTasks {
 public:
  struct Tile {
    BlockId block;
    RowRange rows;
    // Belongs to the thread: two buffers the size of a tile, and the sums to add to.
    float* first_buffer;
    float* second_buffer;
    double* sums;
  };
  using Visit = std::function<void(const Tile&)>;

  RowTasks(const Layout& layout, ProcessorPool& pool);

  // Each returns what the visits added to Tile::sums. A request to stop ends only the first early.
  BlockSums ForEach(const Visit& visit) { return Run(visit, true); }
  BlockSums ForEachToEnd(const Visit& visit) { return Run(visit, false); }
  // On this thread, the tiles of one block until `visit` returns true. Returns whether it did.
  bool Any(BlockId block, const std::function<bool(const Tile&)>& visit);

 private:
  struct Task {
    BlockId block;
    RowRange rows;
  };

  BlockSums Run(const Visit& visit, bool interruptible);
  Tile TileAt(const Task& task, size_t row, Matrix& buffers, double* sums) const;

  const Layout& layout_;
  ProcessorPool& pool_;
  size_t stride_;
  size_t tile_rows_;
  std::vector<Task> tasks_;
  std::vector<Matrix> buffers_;  // by worker
};

Matrix ToMatrix(const BlockSums& sums, size_t topics);

}  // namespace transartm
