#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "simd/kernels.h"

namespace transartm {

// For each vertex of a block, the topics in which it has a count. Rows may change concurrently.
class SparseCounts {
 public:
  // A row never lists more topics than its vertex has occurrences.
  SparseCounts(std::span<const uint64_t> occurrences, size_t topics) {
    size_t offset = 0;
    for (const uint64_t most : occurrences) {
      const size_t entries = std::clamp<size_t>(most, 1, topics);
      const size_t capacity =
          (entries + simd::kSparseMultiple - 1) / simd::kSparseMultiple * simd::kSparseMultiple;
      rows_.push_back({offset, 0, static_cast<uint32_t>(capacity)});
      offset += capacity;
    }
    topics_.resize(offset + kPrefetchRoom);
    counts_.resize(offset + kPrefetchRoom);
  }

  void Clear() {
    for (simd::SparseRow& row : rows_) {
      std::fill_n(&counts_[row.offset], row.size, 0.f);
      row.size = 0;
    }
  }

  void Prefetch(size_t index) const {
    __builtin_prefetch(&topics_[rows_[index].offset]);
    __builtin_prefetch(&counts_[rows_[index].offset]);
  }

  void Add(size_t index, simd::Topic topic, float weight) {
    simd::SparseRow& row = rows_[index];
    float* counts = &counts_[row.offset];
    size_t at = find_(&topics_[row.offset], row.size, topic);
    if (at == row.capacity) {  // filled up by what rounding left of earlier counts
      at = std::min_element(counts, counts + row.size) - counts;
      counts[at] = 0;
    }
    row.size += at == row.size;
    topics_[row.offset + at] = topic;
    counts[at] += weight;
  }

  void Remove(size_t index, simd::Topic topic, float weight) {
    simd::SparseRow& row = rows_[index];
    const size_t at = row.offset + find_(&topics_[row.offset], row.size, topic);
    if (at == row.offset + row.size || (counts_[at] -= weight) > kResidue * weight) return;
    const size_t last = row.offset + --row.size;
    topics_[at] = topics_[last];
    counts_[at] = counts_[last];
    counts_[last] = 0;
  }

  void Describe(simd::Numerators& numerators) const {
    numerators.sparse_rows = rows_.data();
    numerators.sparse_topics = topics_.data();
    numerators.sparse_counts = counts_.data();
  }

 private:
  static constexpr size_t kPrefetchRoom = 64;
  static constexpr float kResidue = 1e-4f;

  decltype(simd::SamplerKernels::find) find_ = simd::ActiveKernels().sampler.find;
  std::vector<simd::SparseRow> rows_;
  std::vector<simd::Topic> topics_;
  std::vector<float> counts_;
};

}  // namespace transartm
