#pragma once

#include <vector>

#include "em/row_tasks.h"
#include "simd/kernels.h"
#include "transartm/options.h"
#include "transartm/regularizer.h"

namespace transartm {

// The regularizers of Phi, prepared for one update. r_vt is never stored whole: it is computed a
// tile at a time.
class PhiTerms {
 public:
  // `model` has the old Phi and the new counts, and must outlive this.
  PhiTerms(const ModelOptions& options, const ModelState& model, RowTasks& rows,
           ProcessorPool& pool);

  bool empty() const { return terms_.empty(); }
  bool only_prior() const { return terms_.size() == 1 && !model_.phi_prior.empty(); }
  // Writes max(0, n_vt + prior + r_vt) of a tile. Uses the tile's first buffer.
  void Apply(const RowTasks::Tile& tile, float* out) const;
  // Returns `sum` plus the terms, unclipped: in `out`, unless none acts on the tile.
  const float* AddTo(const float* sum, const RowTasks::Tile& tile, float* out) const;

 private:
  struct Scaled {
    std::vector<BlockId> blocks;
    std::vector<float> mask;
    PhiRegularizer::Term term;
    // By block, a factor for each topic; empty for a block outside the scope.
    std::vector<std::vector<float>> scales;
  };

  void Scale(const Regularizer& regularizer, double coefficient, RowTasks& rows,
             Scaled& scaled) const;

  const ModelState& model_;
  const simd::MatrixKernels& kernels_ = simd::ActiveKernels().matrix;
  ParallelFor parallel_for_;
  std::vector<float> ones_;
  std::vector<Scaled> terms_;
};

}  // namespace transartm
