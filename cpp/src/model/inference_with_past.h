#pragma once

#include <functional>
#include <memory>

#include "em/e_step.h"
#include "transartm/model.h"
#include "transartm/regularizer.h"

// Theta of containers whose earlier transactions are known by their topic counts alone.

namespace transartm {

// Adds the counts of each container's past to its n_td.
class PastCounts : public ThetaRegularizer {
 public:
  // Returns containers x topics.
  using Recall = std::function<Matrix(const BatchContext&)>;

  // `latest`, if set, receives the n_td of the batch's own transactions.
  explicit PastCounts(Recall recall, Matrix* latest = nullptr);

  Term Prepare(const BatchContext& context) const override;
  bool constant() const override { return latest_ == nullptr; }

 private:
  Recall recall_;
  Matrix* latest_;
};

// Theta for counts n_td alone, with the model's prior; uniform if there is neither.
void ThetaFromCounts(const ModelState& model, std::span<const float> counts,
                     std::span<float> theta);

class InferenceWithPast {
 public:
  struct Result {
    Matrix theta;
    Matrix counts;  // n_td, with the past
  };

  // The last two must outlive it.
  InferenceWithPast(const ModelOptions& options, std::shared_ptr<const ModelState> state,
                    const Collection& data, ProcessorPool& pool);

  const VertexMap& vertices() const { return e_step_.vertices(); }

  // `batch` is the collection's batch `index`, perhaps with other weights.
  Result Run(size_t index, std::shared_ptr<const Batch> batch, const Matrix& past);

 private:
  struct Slot;

  std::shared_ptr<const ModelState> state_;
  const Matrix* past_ = nullptr;
  Matrix counts_;
  ModelOptions options_;
  std::shared_ptr<Slot> slot_;
  Collection view_;
  EStep e_step_;
};

}  // namespace transartm
