#include "simd/sampler_kernels.h"

#include "simd/isa/vector.h"
#include "simd/isa/vertex_product.h"

namespace transartm::simd::ISA {
namespace {

using Topics = Topic __attribute__((vector_size(kLanes * sizeof(Topic))));

constexpr size_t kSparseDistance = 3;  // edges ahead
// Keeps the product of three probabilities and a count within the range of a float.
constexpr float kShortScale = 0x1p50f;
constexpr float kLeastNumerator = 1e-20f;

ALWAYS_INLINE Ints LoadTopics(const Topic* from) {
  return __builtin_convertvector(Load<Topics>(from), Ints);
}

// One edge in the middle of its draw.
struct Draw {
  size_t edge;
  uint32_t row;  // of its first vertex
  int32_t old;   // the topic
  float weight;
  // The lane's running sums cover this many floats, and `lane_sums` adds up their last vector.
  size_t width;
  Floats lane_sums;
  const Topic* listed;  // the topics behind the running sums, if they are those of a sparse row
  size_t chosen;
};

ALWAYS_INLINE bool IsWord(const Numerators& table, const Draw& draw) {
  return table.only_words || draw.row - table.first_word < table.num_words;
}

// phi_vt in the edge's old topic, without the edge's own count of the vertex and of its block.
ALWAYS_INLINE float LeftOut(const Numerators& table, size_t block, size_t topic, float numerator,
                            float own_of_vertex, float own_of_block) {
  const float left = Max(numerator - own_of_vertex, table.floors[block]);
  return left / Max(table.totals[block * table.stride + topic] - own_of_block, left + 1e-30f);
}

// phi_vt of one vertex, with the edge's own count left out.
struct Factor {
  // `copies` of the vertex are in the edge, among `in_block` vertices of its block.
  ALWAYS_INLINE Factor(const Numerators& table, uint32_t vertex, int32_t old_topic, float own,
                       float copies = 1, float in_block = 1)
      : old(old_topic) {
    const uint32_t row = table.row_of[vertex];
    const size_t block = table.block_of[row];
    values = table.dense + row * table.stride;
    inverse_totals = table.inverse_totals + block * table.stride;
    const size_t at = old == kNoTopic ? 0 : old;
    at_old = LeftOut(table, block, at, values[at], own * copies, own * in_block);
  }

  ALWAYS_INLINE Floats At(size_t t) const {
    const Floats phi = Max(Load(values + t), Floats{}) * Load(inverse_totals + t);
    return LaneNumbers() == old - static_cast<int32_t>(t) ? Splat(at_old) : phi;
  }

  const float* values;
  const float* inverse_totals;
  int32_t old;
  float at_old;
};

// Writes the running sums, lane by lane, of weights(t) for t below `width`.
template <typename Weights>
ALWAYS_INLINE void Accumulate(size_t width, float* running_sums, Draw& draw, Weights weights) {
  Floats sum{};
  for (size_t t = 0; t < width; t += kLanes) Store(running_sums + t, sum += weights(t));
  draw.width = width;
  draw.lane_sums = PrefixSums(sum);
}

// Picks a lane of the running sums by `point`, which is below their total, and then a vector by
// `fraction`. Returns the position, or draw.width if there is nothing to pick.
ALWAYS_INLINE size_t Choose(const float* running_sums, const Draw& draw, float point,
                            float fraction) {
  const size_t lane = __builtin_ctz(~TrueBits(draw.lane_sums <= point));
  const float* sums = running_sums + lane % kLanes;
  const float target = fraction * sums[draw.width - kLanes];
  size_t at = 0;
  for (size_t left = draw.width / kLanes; left > 1; left -= left / 2) {
    const size_t half = left / 2 * kLanes;
    at += half & -static_cast<size_t>(sums[at + half - kLanes] <= target);
  }
  return lane == kLanes ? draw.width : at + lane;
}

[[gnu::noinline]] void WeighLong(const Numerators table, const uint32_t* vertices, size_t length,
                                 float own, const Lane& lane, float* scratch, float* in_block,
                                 Draw& draw) {
  const auto block_of = [&](size_t i) { return table.block_of[table.row_of[vertices[i]]]; };
  for (size_t i = 0; i < length; ++i) in_block[block_of(i)] += 1;
  const LongProduct product{lane.running_sums, scratch, 0, WholeVectors(table.topics)};
  size_t run_begin = 0, run_end = 0;  // equal vertices are neighbours, unless the order was kept
  product.Multiply(length, [&](size_t i) {
    if (i >= run_end) {
      for (run_begin = run_end = i; run_end < length && vertices[run_end] == vertices[i];)
        ++run_end;
    }
    return Factor(table, vertices[i], draw.old, own, static_cast<float>(run_end - run_begin),
                  in_block[block_of(i)]);
  });
  for (size_t i = 0; i < length; ++i) in_block[block_of(i)] = 0;
  product.Shift(product.BestShift() - kProductShift);
  Accumulate(product.end, lane.running_sums, draw, [&](size_t t) {
    return Load(product.values + t) * Max(Load(lane.counts + t), Floats{});
  });
}

ALWAYS_INLINE void WeighSparse(const Numerators& table, const SparseRow& row, float own,
                               const Lane& lane, Draw& draw) {
  const Topic* topics = draw.listed = table.sparse_topics + row.offset;
  const float* counts = table.sparse_counts + row.offset;
  const float* scaled = lane.scaled;
  const int32_t old = draw.old;
  Accumulate(WholeVectors(row.size ? row.size : 1), lane.running_sums, draw, [&](size_t i) {
    const Ints listed = LoadTopics(topics + i);
    const Floats others = Load(counts + i) - (listed == old ? Splat(own) : Floats{});
    return Max(others, Floats{}) * LoadAt(scaled, listed);
  });
}

ALWAYS_INLINE void PrefetchSparse(const Numerators& table, const Sweep& sweep, size_t x) {
  if (sweep.offsets || x + 2 * kSparseDistance >= sweep.num_edges) return;
  const auto sparse_index = [&](size_t edge) {
    const size_t index = table.row_of[sweep.vertices[edge]] - table.first_word;
    return index < table.num_words ? index : 0;
  };
  __builtin_prefetch(table.sparse_rows + sparse_index(x + 2 * kSparseDistance));
  const size_t offset = table.sparse_rows[sparse_index(x + kSparseDistance)].offset;
  for (size_t line = 0; line < 2; ++line)
    __builtin_prefetch(table.sparse_topics + offset + 32 * line);
  for (size_t line = 0; line < 4; ++line)
    __builtin_prefetch(table.sparse_counts + offset + 16 * line);
}

// The row of the next edge's first vertex, to prefetch.
ALWAYS_INLINE const float* NextRow(const Numerators& table, const Sweep& sweep, size_t x) {
  const size_t next = x + (x + 1 < sweep.num_edges);
  return table.dense +
         table.row_of[sweep.vertices[sweep.offsets ? sweep.offsets[next] : next]] * table.stride;
}

ALWAYS_INLINE void WeighOther(const Numerators& table, const Sweep& sweep, const Lane& lane,
                              size_t width, float* scratch, float* block_scratch, Draw& draw) {
  const size_t length = sweep.offsets ? sweep.offsets[draw.edge + 1] - sweep.offsets[draw.edge] : 1;
  const uint32_t* vertices =
      sweep.vertices + (sweep.offsets ? sweep.offsets[draw.edge] : draw.edge);
  const float own = draw.weight * sweep.counted;
  const float* counts = lane.counts;
  const float* soon = NextRow(table, sweep, draw.edge);
  const auto count = [&](size_t t) {
    __builtin_prefetch(soon + t);
    return Max(Load(counts + t), Floats{});
  };
  const auto factor = [&](size_t i) { return Factor(table, vertices[i], draw.old, own); };
  if (length == 1) {
    const Factor a = factor(0);
    Accumulate(width, lane.running_sums, draw, [&](size_t t) { return a.At(t) * count(t); });
  } else if (length == 2) {
    const Factor a = factor(0), b = factor(1);
    Accumulate(width, lane.running_sums, draw,
               [&](size_t t) { return a.At(t) * kShortScale * b.At(t) * count(t); });
  } else if (length == kLongestShortEdge) {
    const Factor a = factor(0), b = factor(1), c = factor(2);
    Accumulate(width, lane.running_sums, draw,
               [&](size_t t) { return a.At(t) * kShortScale * b.At(t) * c.At(t) * count(t); });
  } else {
    WeighLong(table, vertices, length, own, lane, scratch, block_scratch, draw);
  }
}

ALWAYS_INLINE void Weigh(const Numerators& table, const Sweep& sweep, const Lane& lane,
                         size_t width, float* scratch, float* block_scratch, Draw& draw) {
  draw.listed = nullptr;
  if (!IsWord(table, draw)) {
    WeighOther(table, sweep, lane, width, scratch, block_scratch, draw);
  } else if (table.sparse_rows) {
    PrefetchSparse(table, sweep, draw.edge);
    WeighSparse(table, table.sparse_rows[draw.row - table.first_word], draw.weight * sweep.counted,
                lane, draw);
  } else {
    const float* row = table.dense + draw.row * table.stride;
    const float* soon = NextRow(table, sweep, draw.edge);
    const float* scaled = lane.scaled;
    Accumulate(width, lane.running_sums, draw, [&](size_t t) {
      __builtin_prefetch(soon + t);
      return Max(Load(row + t), Splat(kLeastNumerator)) * Load(scaled + t);
    });
  }
}

ALWAYS_INLINE void Pick(const Numerators& table, const Sweep& sweep, const Lane& lane, size_t width,
                        Draw& draw) {
  uint64_t bits = (sweep.seed + draw.edge) * 0x9E3779B97F4A7C15ull;
  bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93ull;
  bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93ull;
  float first = static_cast<float>(static_cast<int32_t>(bits >> 40)) * 0x1p-24f;
  const float second = static_cast<float>(static_cast<int32_t>(bits >> 16 & 0xFFFFFF)) * 0x1p-24f;

  if (draw.listed) {
    // Either one of the listed counts explains the edge, or the floor under all topics does.
    const float listed = draw.lane_sums[kLanes - 1];
    const float unlisted = table.floors[table.word_block] * static_cast<float>(lane.scaled_sum);
    const float point = first * (listed + unlisted);
    if (point < listed) {
      draw.chosen = draw.listed[Choose(lane.running_sums, draw, point, second)];
      return;
    }
    first = (point - listed) / Max(unlisted, 1e-30f);
    Accumulate(width, lane.running_sums, draw, [&](size_t t) { return Load(lane.scaled + t); });
  }
  const size_t topic = Choose(lane.running_sums, draw, first * draw.lane_sums[kLanes - 1], second);
  const size_t fallback = draw.old == kNoTopic ? draw.edge % table.topics : draw.old;
  draw.chosen = topic < table.topics ? topic : fallback;
}

ALWAYS_INLINE void Rescale(const Numerators& table, Lane& lane, size_t topic) {
  if (!table.only_words && table.num_words == 0) return;
  const float scaled =
      Max(lane.counts[topic], 0.f) * table.inverse_totals[table.word_block * table.stride + topic];
  if (table.sparse_rows) lane.scaled_sum += static_cast<double>(scaled) - lane.scaled[topic];
  lane.scaled[topic] = scaled;
}

// Takes the lane's next edge out of its container's counts.
ALWAYS_INLINE void BeginDraw(const Numerators& table, const Sweep& sweep, Lane& lane, Draw& draw) {
  const size_t x = draw.edge = lane.next++;
  const size_t old = draw.old = sweep.old_topics[x];
  const float weight = draw.weight = sweep.weights[x];
  draw.row = table.row_of[sweep.vertices[sweep.offsets ? sweep.offsets[x] : x]];
  if (old == kNoTopic) return;
  // Rounding must not eat the prior when a large weight leaves.
  const float count = lane.counts[old] = Max(lane.counts[old] - weight, lane.prior[old]);
  if (!IsWord(table, draw) || table.sparse_rows) return Rescale(table, lane, old);
  // Until the draw ends, this one factor also leaves the edge out of the word's row.
  const float numerator = Max(table.dense[draw.row * table.stride + old], kLeastNumerator);
  const float own = weight * sweep.counted;
  lane.scaled[old] =
      Max(count, 0.f) * LeftOut(table, table.word_block, old, numerator, own, own) / numerator;
}

ALWAYS_INLINE void EndDraw(const Numerators& table, const Sweep& sweep, Lane& lane,
                           const Draw& draw) {
  sweep.new_topics[draw.edge] = static_cast<Topic>(draw.chosen);
  lane.counts[draw.chosen] += draw.weight;
  if (draw.old != kNoTopic && !table.sparse_rows) Rescale(table, lane, draw.old);
  Rescale(table, lane, draw.chosen);
}

void Scale(const Numerators& table, Lane& lane) {
  const float* inverse_totals = table.inverse_totals + table.word_block * table.stride;
  Floats sum{};
  for (size_t t = 0; t < table.stride; t += kLanes) {
    const Floats scaled = Max(Load(lane.counts + t), Floats{}) * Load(inverse_totals + t);
    Store(lane.scaled + t, scaled);
    sum += scaled;
  }
  lane.scaled_sum = Sum(sum);
}

enum Path { kAnyEdges, kDenseWords, kSparseWords };

// Each stage runs over all lanes, so that its long chains of dependent steps overlap. What the path
// and a kWidth other than 0 fix, the compiler drops from the loop.
template <Path kPath, size_t kWidth = 0>
void AdvanceAs(const Numerators& numerators, const Sweep& whole_sweep, Lane* caller_lanes,
               size_t num_lanes, size_t steps, float* scratch, float* block_scratch) {
  Numerators table = numerators;
  Sweep sweep = whole_sweep;
  table.only_words = kPath != kAnyEdges;
  if (kPath != kAnyEdges) {
    sweep.offsets = nullptr;
    table.word_block = 0;
    table.first_word = 0;
  }
  if (kPath == kDenseWords) table.sparse_rows = nullptr;
  if (kPath == kSparseWords && !table.sparse_rows) __builtin_unreachable();
  const size_t width = kWidth ? kWidth : WholeVectors(table.topics);
  Lane lanes[kMostLanes];
  Draw draws[kMostLanes];

  for (size_t i = 0; i < num_lanes; ++i)
    BeginDraw(table, sweep, lanes[i] = caller_lanes[i], draws[i]);
  while (steps-- > 0) {
    for (size_t i = 0; i < num_lanes; ++i) {
      Weigh(table, sweep, lanes[i], width, scratch, block_scratch, draws[i]);
    }
    for (size_t i = 0; i < num_lanes; ++i) {
      if (kPath == kDenseWords) {
        draws[i].listed = nullptr;
        draws[i].width = width;
      }
      Pick(table, sweep, lanes[i], width, draws[i]);
    }
    for (size_t i = 0; i < num_lanes; ++i) {
      EndDraw(table, sweep, lanes[i], draws[i]);
      if (steps > 0) BeginDraw(table, sweep, lanes[i], draws[i]);
    }
  }
  for (size_t i = 0; i < num_lanes; ++i) caller_lanes[i] = lanes[i];
}

void Advance(const Numerators& table, const Sweep& sweep, Lane* lanes, size_t num_lanes,
             size_t steps, float* scratch, float* block_scratch) {
  const size_t width = WholeVectors(table.topics);
  const auto advance = !table.only_words || sweep.offsets ? AdvanceAs<kAnyEdges>
                       : table.sparse_rows                ? AdvanceAs<kSparseWords>
                       : width == 2 * kLanes              ? AdvanceAs<kDenseWords, 2 * kLanes>
                       : width == 4 * kLanes              ? AdvanceAs<kDenseWords, 4 * kLanes>
                                                          : AdvanceAs<kDenseWords>;
  advance(table, sweep, lanes, num_lanes, steps, scratch, block_scratch);
}

size_t Find(const Topic* topics, size_t size, Topic topic) {
  for (size_t at = 0; at < size; at += kLanes) {
    if (const uint32_t matches = TrueBits(LoadTopics(topics + at) == topic)) {
      const size_t position = at + __builtin_ctz(matches);
      return position < size ? position : size;
    }
  }
  return size;
}

}  // namespace

extern const SamplerKernels kSamplerKernels = {Scale, Advance, Find};

}  // namespace transartm::simd::ISA
