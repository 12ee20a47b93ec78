#include "simd/ranking_kernels.h"

#include "simd/isa/vector.h"

namespace transartm::simd::ISA {
namespace {

// Vectors of items that are worked on together, so that their sums stay in registers.
constexpr size_t kTile = kLanes == 16 ? 4 : 2;
constexpr size_t kUnitsAtOnce = 4;

// For x up to 88. It is never less than exp(-87).
ALWAYS_INLINE Floats ExpOf(Floats x) {
  x = Max(x, Splat(-87));
  const Ints whole = __builtin_convertvector(x * 1.44269504f + 127.5f, Ints);
  const Floats r = x - ToFloats(whole - 127) * 0.69314718f;
  const Floats series =
      1 + r * (1 + r * (1 / 2.f + r * (1 / 6.f + r * (1 / 24.f + r * (1 / 120.f)))));
  return series * (Floats)(whole << 23);
}

void MultiplyPanel(const float* panel, const uint32_t* topics, const float* weights, size_t count,
                   float* out, size_t out_stride) {
  for (size_t first = 0; first < kPanelItems; first += kTile * kLanes) {
    Floats sums[kPanelQueries][kTile] = {};
    for (size_t k = 0; k < count; ++k) {
      const float* row = panel + topics[k] * kPanelItems + first;
      for (size_t j = 0; j < kTile; ++j) {
        const Floats values = Load(row + j * kLanes);
        for (size_t q = 0; q < kPanelQueries; ++q) {
          sums[q][j] += values * weights[k * kPanelQueries + q];
        }
      }
    }
    for (size_t q = 0; q < kPanelQueries; ++q) {
      for (size_t j = 0; j < kTile; ++j) {
        Store(out + q * out_stride + first + j * kLanes, sums[q][j]);
      }
    }
  }
}

void Raise(const float* values, const float* scales, float floor, float power, size_t stride,
           float* out) {
  for (size_t t = 0; t < stride; t += kLanes) {
    const Floats scale = Load(scales + t);
    const Floats raised = ExpOf(Log(Load(values + t) * scale + floor) * power);
    Store(out + t, scale > 0 ? raised : Floats{});
  }
}

void Blend(const Network& network, const Column* columns, size_t num_columns, size_t count,
           float* out) {
  Floats inputs[kMostColumns][kTile];
  for (size_t first = 0; first < count; first += kTile * kLanes) {
    Floats scores[kTile] = {};
    for (size_t c = 0; c < num_columns; ++c) {
      for (size_t j = 0; j < kTile; ++j) {
        const Floats x = 1 + Load(columns[c].values + first + j * kLanes) * columns[c].scale;
        inputs[c][j] = ToFloats((Ints)x - kBitsOfOne) * kRoughLogScale;
        scores[j] += inputs[c][j] * network.linear[c];
      }
    }
    for (size_t unit = 0; unit < kHiddenUnits; unit += kUnitsAtOnce) {
      Floats sums[kUnitsAtOnce][kTile];
      for (size_t h = 0; h < kUnitsAtOnce; ++h) {
        for (size_t j = 0; j < kTile; ++j) sums[h][j] = Splat(network.bias[unit + h]);
      }
      for (size_t c = 0; c < num_columns; ++c) {
        for (size_t h = 0; h < kUnitsAtOnce; ++h) {
          const float weight = network.hidden[c * kHiddenUnits + unit + h];
          for (size_t j = 0; j < kTile; ++j) sums[h][j] += inputs[c][j] * weight;
        }
      }
      for (size_t h = 0; h < kUnitsAtOnce; ++h) {
        for (size_t j = 0; j < kTile; ++j) {
          scores[j] += Max(sums[h][j], Floats{}) * network.output[unit + h];
        }
      }
    }
    for (size_t j = 0; j < kTile; ++j) Store(out + first + j * kLanes, scores[j]);
  }
}

float LogSumExp(const float* values, size_t count) {
  const auto load = [&](size_t i) {
    return LaneNumbers() < static_cast<int32_t>(count - i) ? Load(values + i) : Splat(values[0]);
  };
  Floats tops = Splat(values[0]);
  for (size_t i = 0; i < count; i += kLanes) tops = Max(tops, load(i));
  float top = tops[0];
  for (size_t lane = 1; lane < kLanes; ++lane) top = Max(top, tops[lane]);
  Floats sums{};
  for (size_t i = 0; i < count; i += kLanes) {
    sums += LaneNumbers() < static_cast<int32_t>(count - i) ? ExpOf(load(i) - top) : Floats{};
  }
  return top + Log(Splat(Sum(sums)))[0];
}

size_t FindAbove(const float* values, size_t begin, size_t count, float threshold) {
  size_t i = begin;
  while (i + kLanes <= count && TrueBits(Load(values + i) > threshold) == 0) i += kLanes;
  while (i < count && !(values[i] > threshold)) ++i;
  return i;
}

}  // namespace

extern const RankingKernels kRankingKernels = {MultiplyPanel, Raise, Blend, LogSumExp, FindAbove};

}  // namespace transartm::simd::ISA
