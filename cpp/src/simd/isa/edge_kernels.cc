#include "simd/isa/vector.h"
#include "simd/isa/vertex_product.h"
#include "simd/kernels.h"

namespace transartm::simd::ISA {
namespace {

// Edges taken together, so that they share one horizontal sum and one division.
constexpr size_t kGroup = kLanes < 8 ? kLanes : 8;
// How many edges ahead gather and scatter ask for rows.
constexpr size_t kPrefetchDistance = 12;
constexpr float kSmallest = 1e-16f;  // kSmallestProbability

// Asks for the topics [begin, end) of the rows in `matrix` of a short edge that comes soon.
ALWAYS_INLINE void PrefetchAhead(const PhiRows& phi, const Edges& edges, size_t entry,
                                 size_t length, const float* matrix, size_t begin, size_t end) {
  const size_t ahead = entry + kPrefetchDistance * length;
  if (ahead + length > edges.num_entries) return;
  for (size_t j = 0; j < length; ++j) {
    const uint32_t row = phi.row_of[edges.vertices[ahead + j]];
    if (row == kUnknownRow) continue;
    for (size_t t = begin; t < end; t += kLineFloats)
      __builtin_prefetch(matrix + row * phi.stride + t);
  }
}

void Gather(const PhiRows& phi_rows, const Edges& edges, float* products, float* scratch,
            Segment& segment) {
  const PhiRows phi = phi_rows;
  const size_t width = WholeVectors(phi.topics);
  const size_t count = segment.count = edges.count;
  for (size_t i = 0; i < count; ++i) {
    const size_t x = edges.first + i;
    const size_t begin = edges.offsets ? edges.offsets[x] : x;
    const size_t length = edges.offsets ? edges.offsets[x + 1] - begin : 1;
    const uint32_t* vertices = edges.vertices + begin;
    if (length == 1) {
      segment.rows[i] = RowOf(phi, vertices[0]);
      segment.shifts[i] = 0;
      continue;
    }
    float* product = products + i * phi.stride;
    segment.rows[i] = product;
    if (length <= kLongestShortEdge) {
      PrefetchAhead(phi, edges, begin, length, phi.values, 0, width);
      const ShortProduct factors(phi, vertices, length);
      for (size_t t = 0; t < width; t += kLanes) Store(product + t, factors.At(t));
      segment.shifts[i] = kProductShift;
    } else {
      const LongProduct factors{product, scratch, 0, width};
      factors.Multiply(phi, vertices, length);
      factors.Shift(segment.shifts[i] = factors.BestShift());
    }
  }
  for (size_t i = count; i < count + kSegmentPadding; ++i) {
    segment.rows[i] = phi.ones;
    segment.shifts[i] = 0;
    segment.weights[i] = 0;
  }
}

// Lane i holds sum_t theta_t * rows[i % kGroup][t].
ALWAYS_INLINE Floats Totals(const float* const* rows, const float* theta, size_t width) {
  Floats sums[kGroup];
  for (size_t j = 0; j < kGroup; ++j) sums[j] = Load(rows[j]) * Load(theta);
  for (size_t t = kLanes; t < width; t += kLanes) {
    const Floats shares = Load(theta + t);
    for (size_t j = 0; j < kGroup; ++j) sums[j] += Load(rows[j] + t) * shares;
  }
  return SumEach<kGroup>(sums);
}

// An impossible edge explains nothing.
ALWAYS_INLINE Floats Ratios(Floats weights, Floats totals) {
  return totals >= kSmallest ? weights / Max(totals, Splat(kSmallest)) : Floats{};
}

// counts_t += sum_j ratios[j] * rows[j][t]
ALWAYS_INLINE void AddRows(const float* const* rows, const float* ratios, size_t width,
                           float* counts) {
  for (size_t t = 0; t < width; t += kLanes) {
    Floats even = Load(rows[0] + t) * ratios[0];
    Floats odd = Load(rows[1] + t) * ratios[1];
    for (size_t j = 2; j < kGroup; j += 2) {
      even += Load(rows[j] + t) * ratios[j];
      odd += Load(rows[j + 1] + t) * ratios[j + 1];
    }
    Store(counts + t, Load(counts + t) + (even + odd));
  }
}

// kWidth is `width` where that is known when compiling, or 0.
template <size_t kWidth>
void CountTopicsOfWidth(const Segment& segment, const float* __restrict theta, size_t width,
                        Lookahead& lookahead, float* __restrict counts) {
  if (kWidth != 0) width = kWidth;
  const float* const* rows = segment.rows;
  const float* weights = segment.weights;
  const size_t count = segment.count;
  const uint32_t* upcoming = lookahead.next;

  for (size_t t = 0; t < width; t += kLanes) Store(counts + t, Floats{});
  Floats next = Ratios(Load(weights), Totals(rows, theta, width));
  for (size_t i = 0; i < count; i += kGroup) {
    float ratios[kLanes];
    Store(ratios, next);
    // The next group's sum and division are under way while this one is added up.
    if (i + kGroup < count) {
      next = Ratios(Load(weights + i + kGroup), Totals(rows + i + kGroup, theta, width));
    }
    if (upcoming < lookahead.end) PrefetchFloats(RowOf(*lookahead.phi, *upcoming++), width);
    AddRows(rows + i, ratios, width, counts);
  }
  lookahead.next = upcoming;
  for (size_t t = 0; t < width; t += kLanes) {
    // Where theta is zero the sum is unbounded, and may have overflowed.
    const Floats shares = Load(theta + t);
    Store(counts + t, shares > 0 ? shares * Load(counts + t) : Floats{});
  }
}

void CountTopics(const Segment& segment, const float* theta, size_t topics, Lookahead& lookahead,
                 float* counts) {
  const size_t width = WholeVectors(topics);
  const auto count = width == 1 * kLanes   ? CountTopicsOfWidth<1 * kLanes>
                     : width == 2 * kLanes ? CountTopicsOfWidth<2 * kLanes>
                     : width == 3 * kLanes ? CountTopicsOfWidth<3 * kLanes>
                     : width == 4 * kLanes ? CountTopicsOfWidth<4 * kLanes>
                                           : CountTopicsOfWidth<0>;
  count(segment, theta, width, lookahead, counts);
}

template <bool kLeavesOut, bool kSharpened>
void CountPosteriors(const Segment& segment, const float* theta, size_t topics, float own_scale,
                     const Posteriors& posteriors, Lookahead& lookahead, float* counts) {
  // Theta less an edge's share is known only to the precision of theta.
  constexpr float kResidue = 1e-6f;
  const size_t width = WholeVectors(topics);
  for (size_t t = 0; t < width; t += kLanes) Store(counts + t, Floats{});
  for (size_t i = 0; i < segment.count; i += kGroup) {
    const float* const* rows = segment.rows + i;
    const float* before = posteriors.values + i * posteriors.stride;
    float* after[kGroup];
    Floats sums[kGroup] = {};
    for (size_t j = 0; j < kGroup; ++j) {
      after[j] = (i + j < segment.count ? posteriors.out : posteriors.values) +
                 (i + j) * posteriors.stride;
    }
    float own[kLanes];
    Store(own, Load(posteriors.ratios + i) * own_scale);
    for (size_t t = 0; t < width; t += kLanes) {
      const Floats shares = Load(theta + t);
      for (size_t j = 0; j < kGroup; ++j) {
        Floats others = shares;
        if (kLeavesOut) {
          others =
              Max(shares - Load(before + j * posteriors.stride + t) * own[j], shares * kResidue);
        }
        const Floats posterior = Load(rows[j] + t) * (kSharpened ? others * others : others);
        Store(after[j] + t, posterior);
        sums[j] += posterior;
      }
    }
    for (size_t k = 0; k < 3 && lookahead.next < lookahead.end; ++k) {
      PrefetchFloats(RowOf(*lookahead.phi, *lookahead.next++), width);
    }
    float ratios[kLanes];
    Store(ratios, Ratios(Load(segment.weights + i), SumEach<kGroup>(sums)));
    for (size_t j = 0; j < kGroup; ++j) posteriors.ratios[i + j] = ratios[j];
    AddRows(after, ratios, width, counts);
  }
}

void CountTopicsLeftOut(const Segment& segment, const float* theta, size_t topics, float own_scale,
                        const Posteriors& posteriors, Lookahead& lookahead, float* counts) {
  const auto count = own_scale == 0         ? CountPosteriors<false, false>
                     : posteriors.sharpened ? CountPosteriors<true, true>
                                            : CountPosteriors<true, false>;
  count(segment, theta, topics, own_scale, posteriors, lookahead, counts);
}

ThetaUpdate UpdateTheta(const float* counts, const float* addend, size_t topics, float* theta) {
  const size_t width = WholeVectors(topics);
  const auto clipped = [&](size_t t) { return Max(Load(counts + t) + Load(addend + t), Floats{}); };
  Floats sum{};
  for (size_t t = 0; t < width; t += kLanes) sum += clipped(t);
  const float total = Sum(sum);
  const float scale = total > 1e-37f ? 1 / total : 0;
  Floats change{};
  for (size_t t = 0; t < width; t += kLanes) {
    Floats shares = clipped(t) * scale;
    shares = shares >= kSmallest ? shares : Floats{};
    change += Abs(shares - Load(theta + t));
    Store(theta + t, shares);
  }
  return {total, Sum(change)};
}

void Evaluate(const Segment& segment, const float* theta, size_t topics, float* log_p,
              float* ratios) {
  const size_t width = WholeVectors(topics);
  for (size_t i = 0; i < segment.count; i += kGroup) {
    Store(ratios + i, Totals(segment.rows + i, theta, width));
  }
  for (size_t i = 0; i < segment.count; i += kLanes) {
    const Floats totals = Load(ratios + i);
    const Floats logs = Log(Max(totals, Splat(kSmallest)), Load<Ints>(segment.shifts + i));
    Store(log_p + i, totals >= kSmallest ? logs : Splat(kImpossible));
    Store(ratios + i, Ratios(Load(segment.weights + i), totals));
  }
}

void Scatter(const PhiRows& phi_rows, const Edges& edges, const float* theta, const float* ratios,
             const int32_t* shifts, float* scratch, const CounterSlice& slice) {
  const PhiRows phi = phi_rows;
  const size_t begin = slice.begin;
  const size_t end = slice.end < phi.topics ? slice.end : WholeVectors(phi.topics);
  const auto counters_of = [&](uint32_t vertex) {
    const uint32_t row = phi.row_of[vertex];
    return row == kUnknownRow ? scratch + phi.stride : slice.values + row * phi.stride;
  };
  const auto add = [](float* to, Floats amount) { Store(to, Load(to) + amount); };

  for (size_t i = 0; i < edges.count; ++i) {
    const size_t x = edges.first + i;
    const size_t entry = edges.offsets ? edges.offsets[x] : x;
    const size_t length = edges.offsets ? edges.offsets[x + 1] - entry : 1;
    const uint32_t* vertices = edges.vertices + entry;
    const float ratio = ratios[i];
    if (length == 1) {
      const float* row = RowOf(phi, vertices[0]);
      float* counters = counters_of(vertices[0]);
      const bool more = entry + kPrefetchDistance < edges.num_entries;
      const uint32_t upcoming = vertices[more ? kPrefetchDistance : 0];
      const float* soon = counters_of(upcoming);
      const float* soon_row = RowOf(phi, upcoming);
      for (size_t t = begin; t < end; t += kLanes) {
        __builtin_prefetch(soon + t, 1);
        __builtin_prefetch(soon_row + t);
        add(counters + t, Load(row + t) * Load(theta + t) * ratio);
      }
    } else if (length <= kLongestShortEdge) {
      PrefetchAhead(phi, edges, entry, length, slice.values, begin, end);
      if (slice.cold) PrefetchAhead(phi, edges, entry, length, phi.values, begin, end);
      const ShortProduct factors(phi, vertices, length);
      float* a = counters_of(vertices[0]);
      float* b = counters_of(vertices[1]);
      float* c = length > 2 ? counters_of(vertices[2]) : scratch;
      for (size_t t = begin; t < end; t += kLanes) {
        const Floats amount = factors.At(t) * Load(theta + t) * ratio;
        add(a + t, amount);
        add(b + t, amount);
        add(c + t, amount);
      }
    } else {
      const LongProduct factors{scratch, scratch + phi.stride, begin, end};
      factors.Multiply(phi, vertices, length);
      factors.Shift(shifts[i]);
      for (size_t t = begin; t < end; t += kLanes) {
        Store(scratch + t, Load(scratch + t) * Load(theta + t) * ratio);
      }
      for (size_t j = 0; j < length; ++j) {
        float* counters = counters_of(vertices[j]);
        for (size_t t = begin; t < end; t += kLanes) add(counters + t, Load(scratch + t));
      }
    }
  }
}

void ScatterPosteriors(const PhiRows& phi_rows, const Edges& edges, const float* posteriors,
                       const float* ratios, const CounterSlice& slice) {
  const PhiRows phi = phi_rows;
  const size_t begin = slice.begin;
  const size_t end = slice.end < phi.topics ? slice.end : WholeVectors(phi.topics);
  size_t entry = edges.offsets ? edges.offsets[edges.first] : edges.first;
  for (size_t i = 0; i < edges.count; ++i, posteriors += phi.stride) {
    for (const size_t last = edges.offsets ? edges.offsets[edges.first + i + 1] : entry + 1;
         entry < last; ++entry) {
      const uint32_t row = phi.row_of[edges.vertices[entry]];
      if (row == kUnknownRow) continue;
      const size_t ahead = entry + kPrefetchDistance < edges.num_entries ? kPrefetchDistance : 0;
      const uint32_t soon = phi.row_of[edges.vertices[entry + ahead]];
      const float* upcoming = slice.values + (soon == kUnknownRow ? row : soon) * phi.stride;
      float* counters = slice.values + row * phi.stride;
      const float ratio = ratios[i];
      for (size_t t = begin; t < end; t += kLanes) {
        __builtin_prefetch(upcoming + t, 1);
        Store(counters + t, Load(counters + t) + Load(posteriors + t) * ratio);
      }
    }
  }
}

}  // namespace

extern const EdgeKernels kEdgeKernels = {Gather,   CountTopics, CountTopicsLeftOut, UpdateTheta,
                                         Evaluate, Scatter,     ScatterPosteriors};

}  // namespace transartm::simd::ISA
