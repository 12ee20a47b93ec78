#pragma once

#include <memory>
#include <vector>

#include "transartm/collection.h"

namespace transartm {

class MemoryBatches : public BatchSource {
 public:
  explicit MemoryBatches(std::vector<std::shared_ptr<const Batch>> batches)
      : batches_(std::move(batches)) {}

  std::shared_ptr<const Batch> Load(size_t index) const override { return batches_[index]; }
  bool in_memory() const override { return true; }

 private:
  std::vector<std::shared_ptr<const Batch>> batches_;
};

}  // namespace transartm
