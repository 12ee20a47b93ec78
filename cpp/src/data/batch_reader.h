#pragma once

#include <deque>
#include <future>
#include <memory>
#include <utility>
#include <vector>

#include "transartm/collection.h"

namespace transartm {

// Every `num_stripes`-th container of a batch, from the one numbered `stripe` on.
struct BatchPart {
  size_t batch = 0;
  size_t stripe = 0;
  size_t num_stripes = 1;

  bool operator==(const BatchPart&) const = default;
};

std::vector<BatchPart> WholeBatches(size_t first, size_t last);

// A source so far away that it cuts out a part before sending it.
class PartSource : public BatchSource {
 public:
  virtual std::shared_ptr<const Batch> LoadPart(const BatchPart& part) const = 0;
};

// Hands out parts of a collection. From disk, the one expected next is read meanwhile.
class BatchReader {
 public:
  explicit BatchReader(const Collection& data) : data_(data) {}

  std::shared_ptr<const Batch> Read(const BatchPart& part, const BatchPart& next);
  // Expects the same stripe of the following batch.
  std::shared_ptr<const Batch> Read(const BatchPart& part);

 private:
  using KeptBatch = std::pair<size_t, std::shared_ptr<const Batch>>;

  // Null unless it is one of the last batches from which a stripe was cut.
  std::shared_ptr<const Batch> Kept(size_t index) const;

  const Collection& data_;
  std::deque<KeptBatch> kept_;
  size_t ahead_index_ = 0;
  std::future<std::shared_ptr<const Batch>> ahead_;
};

}  // namespace transartm
