#pragma once

#include <span>
#include <vector>

#include "transartm/regularizer.h"
#include "transartm/regularizers/vertex_pairs.h"

namespace transartm {

// For each row of Phi, the rows that it is paired with in its own block.
class Neighbours {
 public:
  struct Link {
    VertexId row;
    float weight;
  };

  // A directed pair links its first vertex to its second only. Throws InvalidArgument, starting
  // with `owner`, if no block of the scope has both vertices of any pair.
  Neighbours(const VertexPairs& pairs, bool directed, const PhiContext& context,
             const std::string& owner);

  std::span<const Link> operator[](size_t row) const {
    return {links_.data() + offsets_[row], links_.data() + offsets_[row + 1]};
  }

 private:
  std::vector<size_t> offsets_;
  std::vector<Link> links_;
};

}  // namespace transartm
