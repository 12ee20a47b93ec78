#pragma once

#include <memory>

#include "em/matrix_pool.h"
#include "em/row_tasks.h"
#include "em/state_store.h"
#include "simd/kernels.h"
#include "transartm/evaluation.h"
#include "transartm/options.h"

namespace transartm {

class PhiTerms;

// n = decay * n + weight * (new counters)
struct Blend {
  double decay = 0;
  double weight = 1;
  bool online = false;     // whether it counts towards the online step size
  bool partial = false;    // one of several that count as a single update
  bool may_empty = false;  // whether it may lose a vertex, or all topics of a block, for good
};

// Turns counters into the next state of a model, with three matrices shaped as Phi at any time.
class MStep {
 public:
  // The arguments must outlive it, and the store must hold a state.
  MStep(const ModelOptions& options, StateStore& store, ProcessorPool& pool);

  // For an E-step to add to. May be called while another thread is in Update.
  std::shared_ptr<Matrix> ZeroCounters();

  // Blends, regularizes, normalises and publishes. Throws FitError, changing nothing, if that would
  // empty a block of Phi. Returns the sums by which the columns of Phi were divided.
  BlockSums Update(std::shared_ptr<Matrix> counters, const Blend& blend);
  // A matrix shaped as Phi, with any content.
  std::shared_ptr<Matrix> SpareMatrix() { return matrices_.Take(); }
  RowTasks& rows() { return rows_; }

  // Adds the scores of the current state to the history.
  void Record(const Evaluation& evaluation, uint64_t inferred_with);

 private:
  BlockSums BlendInto(Matrix& counters, const ModelState& old, const Blend& blend);
  // Given `terms`, they first fill each tile of `phi`.
  void Normalise(const Matrix& values, const BlockSums& sums, Matrix& phi,
                 const PhiTerms* terms = nullptr);

  const ModelOptions& options_;
  StateStore& store_;
  ProcessorPool& pool_;
  const simd::MatrixKernels& kernels_ = simd::ActiveKernels().matrix;
  std::shared_ptr<const Layout> layout_;
  RowTasks rows_;
  MatrixPool matrices_;
};

}  // namespace transartm
