#pragma once

// Drawing a topic for each edge, given the topics of all others. The rules of kernels.h hold.

#include <cstddef>
#include <cstdint>

namespace transartm::simd {

using Topic = uint16_t;
inline constexpr Topic kNoTopic = UINT16_MAX;
inline constexpr size_t kMostLanes = 8;
// A sparse row starts at a multiple of this, and is padded to one with counts of zero.
inline constexpr size_t kSparseMultiple = 16;

struct SparseRow {
  uint64_t offset;
  uint32_t size;
  uint32_t capacity;
};

// phi_vt = max(0, numerator_vt) / total_t within each block.
struct Numerators {
  size_t topics;
  size_t stride;
  const uint32_t* row_of;    // by the collection's vertex id
  const uint32_t* block_of;  // by row
  const float* dense;        // rows x stride
  const float* totals;       // blocks x stride
  const float* inverse_totals;
  // By block: what is left of a numerator without any counts.
  const float* floors;

  // The block with a fast path, if any: the rows [first_word, first_word + num_words), which occur
  // only in edges of one vertex.
  uint32_t word_block;
  size_t first_word;
  size_t num_words;
  bool only_words;  // there is no other block
  // If not null, these list the words' nonzero counts, without the floor, in place of `dense`.
  const SparseRow* sparse_rows;
  const Topic* sparse_topics;
  const float* sparse_counts;
};

// A batch in one sweep. The arrays are by edge, as in Batch.
struct Sweep {
  const uint32_t* vertices;
  const uint32_t* offsets;
  size_t num_edges;
  const float* weights;
  const Topic* old_topics;
  Topic* new_topics;
  uint64_t seed;
  // 1 if the numerators include the old topics, which must then be left out; otherwise 0.
  float counted;
};

// The edges [next, end) of one container. Its draws follow one another, each waiting for the last,
// so several containers take turns. No lane affects another.
struct Lane {
  size_t next;
  size_t end;
  const float* prior;
  float* counts;  // n_td + prior
  // With words: max(0, counts) / totals of their block and, if they are sparse, its sum.
  float* scaled;
  double scaled_sum;
  float* running_sums;  // scratch
};

struct SamplerKernels {
  // Sets `scaled` and its sum from `counts`.
  void (*scale)(const Numerators& numerators, Lane& lane);
  // Advances each of at most kMostLanes lanes by `steps` edges. `scratch` has one row, and
  // `block_scratch` a zero for each block.
  void (*advance)(const Numerators& numerators, const Sweep& sweep, Lane* lanes, size_t num_lanes,
                  size_t steps, float* scratch, float* block_scratch);
  // The position of `topic` among the first `size`, or `size`.
  size_t (*find)(const Topic* topics, size_t size, Topic topic);
};

}  // namespace transartm::simd
