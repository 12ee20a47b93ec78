#pragma once

#include <span>
#include <vector>

#include "parallel/processor_pool.h"
#include "recommend/rows.h"
#include "transartm/matrix.h"

namespace transartm::recommend {

// A ridge regression of each popular item on the other popular ones (H. Steck, Embarrassingly
// Shallow Autoencoders for Sparse Data, 2019). Unlike votes, it does not count twice what two items
// of a history both say.
class ItemRegression {
 public:
  ItemRegression() = default;
  // `items` has the distinct items of each container.
  ItemRegression(const Rows<uint32_t>& items, std::span<const float> popularity,
                 ProcessorPool& pool);

  // The popular items.
  const std::vector<uint32_t>& items() const { return items_; }
  // For each of items(), how likely a container with these distinct items is to have it.
  void Predict(std::span<const uint32_t> history, std::vector<float>& predictions) const;

 private:
  std::vector<uint32_t> items_;
  std::vector<uint32_t> positions_;  // by item: in items_, or kNone
  Matrix weights_;
};

}  // namespace transartm::recommend
