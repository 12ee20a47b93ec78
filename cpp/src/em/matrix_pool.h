#pragma once

#include <memory>
#include <mutex>

#include "transartm/matrix.h"

namespace transartm {

// Recycles matrices shaped as Phi during a fit, since fresh memory costs page faults. A matrix
// returns when its last owner lets go, so one that a reader still holds is never overwritten.
class MatrixPool {
 public:
  MatrixPool(size_t rows, size_t columns) : rows_(rows), columns_(columns) {}

  // With any content.
  std::shared_ptr<Matrix> Take() {
    std::unique_ptr<Matrix> matrix;
    {
      const std::lock_guard lock(shelf_->mutex);
      matrix = std::move(shelf_->spare);
    }
    if (!matrix) matrix = std::make_unique<Matrix>(rows_, columns_);
    const auto give_back = [weak_shelf = std::weak_ptr(shelf_)](Matrix* returned) {
      std::unique_ptr<Matrix> owned(returned);
      if (const std::shared_ptr<Shelf> shelf = weak_shelf.lock()) {
        const std::lock_guard lock(shelf->mutex);
        shelf->spare.swap(owned);
      }
    };
    return {matrix.release(), give_back};
  }

 private:
  // An update lets go of a matrix just before it needs one, so one spare is enough.
  struct Shelf {
    std::mutex mutex;
    std::unique_ptr<Matrix> spare;
  };

  size_t rows_;
  size_t columns_;
  std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

}  // namespace transartm
