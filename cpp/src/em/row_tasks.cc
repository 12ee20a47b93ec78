#include "em/row_tasks.h"

#include <algorithm>

namespace transartm {
namespace {

constexpr size_t kTileFloats = 2048;
constexpr size_t kFewestTaskRows = 256;
constexpr size_t kTilesPerTask = 64;

}  // namespace

RowTasks::RowTasks(const Layout& layout, ProcessorPool& pool)
    : layout_(layout),
      pool_(pool),
      stride_(Matrix::StrideFor(layout.num_topics())),
      tile_rows_(std::max<size_t>(kTileFloats / stride_, 4)),
      buffers_(pool.size()) {
  const size_t task_rows = std::max(kFewestTaskRows, kTilesPerTask * tile_rows_);
  for (BlockId block = 0; block < layout.block_rows.size(); ++block) {
    const RowRange rows = layout.block_rows[block];
    for (size_t row = rows.begin; row < rows.end; row += task_rows) {
      tasks_.push_back({block, {row, std::min(rows.end, row + task_rows)}});
    }
  }
}

RowTasks::Tile RowTasks::TileAt(const Task& task, size_t row, Matrix& buffers, double* sums) const {
  if (buffers.empty()) buffers = Matrix(2 * tile_rows_, stride_);
  return {task.block,
          {row, std::min(task.rows.end, row + tile_rows_)},
          buffers.data(),
          buffers.data(tile_rows_),
          sums};
}

BlockSums RowTasks::Run(const Visit& visit, bool interruptible) {
  std::vector<std::vector<double>> partial(tasks_.size());
  const auto run_task = [&](size_t index, size_t worker) {
    const Task& task = tasks_[index];
    std::vector<double> sums(stride_);
    for (size_t row = task.rows.begin; row < task.rows.end; row += tile_rows_) {
      visit(TileAt(task, row, buffers_[worker], sums.data()));
    }
    partial[index] = std::move(sums);
  };
  if (interruptible) {
    pool_.Run(tasks_.size(), run_task);
  } else {
    pool_.RunToEnd(tasks_.size(), run_task);
  }
  BlockSums totals(layout_.block_rows.size(), std::vector<double>(stride_));
  for (size_t index = 0; index < tasks_.size(); ++index) {
    for (size_t t = 0; t < stride_; ++t) totals[tasks_[index].block][t] += partial[index][t];
  }
  return totals;
}

bool RowTasks::Any(BlockId block, const std::function<bool(const Tile&)>& visit) {
  const Task task{block, layout_.block_rows[block]};
  Matrix buffers;
  for (size_t row = task.rows.begin; row < task.rows.end; row += tile_rows_) {
    if (visit(TileAt(task, row, buffers, nullptr))) return true;
  }
  return false;
}

Matrix ToMatrix(const BlockSums& sums, size_t topics) {
  Matrix matrix(sums.size(), topics);
  for (size_t block = 0; block < sums.size(); ++block) {
    std::copy_n(sums[block].begin(), topics, matrix.data(block));
  }
  return matrix;
}

}  // namespace transartm
