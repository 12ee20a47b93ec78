#include "simd/sampler_kernels.h"

#include "simd/isa/vector.h"
#include "simd/isa/vertex_product.h"

namespace transartm::simd::ISA {
namespace {

using Topics = Topic __attribute__((vector_size(kLanes * sizeof(Topic))));

constexpr size_t kSparseDistance = 3;  // edges ahead
// Keeps the product of three probabilities and a count within the range of a float.
constexpr float kShortScale = 0x1p50f;

ALWAYS_INLINE Ints LoadTopics(const Topic* from) {
  return __builtin_convertvector(Load<Topics>(from), Ints);
}

// One edge in the middle of its draw.
struct Draw {
  size_t edge;
  int32_t old;  // the topic
  float weight;
  // The lane's running sums cover this many floats, and `lane_sums` adds up their last vector.
  size_t width;
  Floats lane_sums;
  const Topic* listed;  // the topics behind the running sums, if they are those of a sparse row
  size_t chosen;
};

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
    const float left = Max(values[at] - own * copies, table.floors[block]);
    const float total = table.totals[block * table.stride + at] - own * in_block;
    at_old = left / Max(total, left + 1e-30f);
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
  size_t vector = 0;
  for (size_t left = draw.width / kLanes; left > 1; left -= left / 2) {
    vector += (sums[(vector + left / 2 - 1) * kLanes] <= target) * (left / 2);
  }
  return lane == kLanes ? draw.width : vector * kLanes + lane;
}

void WeighLong(const Numerators& table, const uint32_t* vertices, size_t length, float own,
               const Lane& lane, float* scratch, float* in_block, Draw& draw) {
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
    const size_t index = table.row_of[sweep.vertices[edge]] - table.first_sparse;
    return index < table.num_sparse ? index : 0;
  };
  __builtin_prefetch(table.sparse_rows + sparse_index(x + 2 * kSparseDistance));
  const size_t offset = table.sparse_rows[sparse_index(x + kSparseDistance)].offset;
  for (size_t line = 0; line < 2; ++line)
    __builtin_prefetch(table.sparse_topics + offset + 32 * line);
  for (size_t line = 0; line < 4; ++line)
    __builtin_prefetch(table.sparse_counts + offset + 16 * line);
}

ALWAYS_INLINE void Weigh(const Numerators& table, const Sweep& sweep, const Lane& lane,
                         size_t width, float* scratch, float* block_scratch, Draw& draw) {
  const size_t x = draw.edge;
  const size_t entry = sweep.offsets ? sweep.offsets[x] : x;
  const size_t length = sweep.offsets ? sweep.offsets[x + 1] - entry : 1;
  const uint32_t* vertices = sweep.vertices + entry;
  const float own = draw.weight * sweep.counted;
  const float* counts = lane.counts;
  const float* soon =
      table.dense + table.row_of[vertices[x + 1 < sweep.num_edges ? length : 0]] * table.stride;
  const auto count = [&](size_t t) {
    __builtin_prefetch(soon + t);
    return Max(Load(counts + t), Floats{});
  };
  const auto factor = [&](size_t i) { return Factor(table, vertices[i], draw.old, own); };
  draw.listed = nullptr;

  if (const size_t index = table.row_of[vertices[0]] - table.first_sparse;
      index < table.num_sparse) {
    PrefetchSparse(table, sweep, x);
    WeighSparse(table, table.sparse_rows[index], own, lane, draw);
  } else if (length == 1) {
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
    const float unlisted = table.floors[table.sparse_block] * static_cast<float>(lane.scaled_sum);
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

ALWAYS_INLINE void AddCount(const Numerators& table, Lane& lane, size_t topic, float amount) {
  // Rounding must not eat the prior when a large weight leaves.
  const float count = lane.counts[topic] = Max(lane.counts[topic] + amount, lane.prior[topic]);
  if (table.num_sparse == 0) return;
  const float scaled =
      Max(count, 0.f) * table.inverse_totals[table.sparse_block * table.stride + topic];
  lane.scaled_sum += static_cast<double>(scaled) - lane.scaled[topic];
  lane.scaled[topic] = scaled;
}

void Scale(const Numerators& table, Lane& lane) {
  const float* inverse_totals = table.inverse_totals + table.sparse_block * table.stride;
  Floats sum{};
  for (size_t t = 0; t < table.stride; t += kLanes) {
    const Floats scaled = Max(Load(lane.counts + t), Floats{}) * Load(inverse_totals + t);
    Store(lane.scaled + t, scaled);
    sum += scaled;
  }
  lane.scaled_sum = Sum(sum);
}

// Each stage runs over all lanes, so that its long chains of dependent steps overlap.
void Advance(const Numerators& numerators, const Sweep& whole_sweep, Lane* lanes, size_t num_lanes,
             size_t steps, float* scratch, float* block_scratch) {
  const Numerators table = numerators;
  const Sweep sweep = whole_sweep;
  const size_t width = WholeVectors(table.topics);
  Draw draws[kMostLanes];
  for (size_t step = 0; step < steps; ++step) {
    for (size_t i = 0; i < num_lanes; ++i) {
      Draw& draw = draws[i];
      draw.edge = lanes[i].next++;
      draw.old = sweep.old_topics[draw.edge];
      draw.weight = sweep.weights[draw.edge];
      if (draw.old != kNoTopic) AddCount(table, lanes[i], draw.old, -draw.weight);
    }
    for (size_t i = 0; i < num_lanes; ++i) {
      Weigh(table, sweep, lanes[i], width, scratch, block_scratch, draws[i]);
    }
    for (size_t i = 0; i < num_lanes; ++i) Pick(table, sweep, lanes[i], width, draws[i]);
    for (size_t i = 0; i < num_lanes; ++i) {
      sweep.new_topics[draws[i].edge] = static_cast<Topic>(draws[i].chosen);
      AddCount(table, lanes[i], draws[i].chosen, draws[i].weight);
    }
  }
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
