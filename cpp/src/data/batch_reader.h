#pragma once

#include <future>
#include <memory>
#include <vector>

#include "transartm/collection.h"

namespace transartm {

// Hands out a collection's batches. From disk, the one after the last asked for is read meanwhile.
class BatchReader {
 public:
  explicit BatchReader(const Collection& data) : data_(data), first_containers_(1) {
    for (const BatchSize& size : data.statistics().batches) {
      first_containers_.push_back(first_containers_.back() + size.containers);
    }
  }

  std::shared_ptr<const Batch> Read(size_t index) {
    if (data_.in_memory()) return data_.LoadBatch(index);
    auto batch = ahead_.valid() && ahead_index_ == index ? ahead_.get() : data_.LoadBatch(index);
    ahead_index_ = (index + 1) % data_.num_batches();
    ahead_ = std::async(std::launch::async, &Collection::LoadBatch, &data_, ahead_index_);
    return batch;
  }

  // The position in the collection of a batch's first container.
  size_t FirstContainer(size_t index) const { return first_containers_[index]; }

 private:
  const Collection& data_;
  std::vector<size_t> first_containers_;
  size_t ahead_index_ = 0;
  std::future<std::shared_ptr<const Batch>> ahead_;
};

}  // namespace transartm
