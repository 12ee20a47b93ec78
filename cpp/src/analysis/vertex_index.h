#pragma once

#include <span>
#include <vector>

#include "transartm/collection.h"
#include "transartm/monitor.h"

namespace transartm {

struct SparseRows {
  struct Entry {
    uint32_t column;
    float value;
  };

  std::vector<size_t> offsets{0};
  std::vector<Entry> entries;

  size_t size() const { return offsets.size() - 1; }
  std::span<const Entry> operator[](size_t row) const {
    return {entries.data() + offsets[row], entries.data() + offsets[row + 1]};
  }
};

// The containers of a collection as TF-IDF vectors of length 1: ln(1 + n_dv) * ln(1 + D / df_v).
class VertexIndex {
 public:
  VertexIndex(const Collection& data, const Monitor& monitor);

  const SparseRows& containers() const { return containers_; }
  // The vectors of another collection's containers, over the indexed vertices.
  SparseRows Weigh(const Collection& queries, const Monitor& monitor) const;
  // Adds `scale` times the cosine with each indexed container.
  void AddCosines(std::span<const SparseRows::Entry> query, float scale,
                  std::span<float> scores) const;

 private:
  SparseRows Count(const Collection& data, const Monitor& monitor) const;
  void Normalise(SparseRows& counts) const;

  std::shared_ptr<const Vocabulary> vocabulary_;
  SparseRows containers_;
  SparseRows postings_;  // its transpose
  std::vector<float> idf_;
};

}  // namespace transartm
