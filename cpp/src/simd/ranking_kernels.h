#pragma once

// Scoring every item for a query. The rules of kernels.h hold.

#include <cstddef>
#include <cstdint>

namespace transartm::simd {

// A panel is topics x this many items. Arrays by item are padded to whole panels.
inline constexpr size_t kPanelItems = 64;
// Queries that are multiplied with a panel together.
inline constexpr size_t kPanelQueries = 4;
inline constexpr size_t kHiddenUnits = 16;
inline constexpr size_t kMostColumns = 80;

// A value for each item. A blend sees RoughLog(1 + scale * value).
struct Column {
  const float* values;
  float scale;
};

// sum_c linear_c x_c + sum_h output_h max(0, bias_h + sum_c hidden_ch x_c)
struct Network {
  const float* linear;
  const float* hidden;
  const float* bias;
  const float* output;
};

struct RankingKernels {
  // out[q * out_stride + i] = sum_k weights[k * kPanelQueries + q] * panel[topics[k]][i]
  void (*multiply_panel)(const float* panel, const uint32_t* topics, const float* weights,
                         size_t count, float* out, size_t out_stride);
  // out_t = (scales_t * values_t + floor)^power, or 0 where scales_t is 0. `out` may be `values`.
  void (*raise)(const float* values, const float* scales, float floor, float power, size_t stride,
                float* out);
  // The network's output for the items [0, count), a multiple of kPanelItems.
  void (*blend)(const Network& network, const Column* columns, size_t num_columns, size_t count,
                float* out);
  // ln sum_i exp(values_i)
  float (*log_sum_exp)(const float* values, size_t count);
  // The first position from `begin` on whose value is above `threshold`, or `count`.
  size_t (*find_above)(const float* values, size_t begin, size_t count, float threshold);
};

// RoughLog(x) is the bits of x as an integer, less those of 1, times this: a quarter of log2(x),
// with straight lines between the powers of two.
inline constexpr int32_t kBitsOfOne = 0x3F800000;
inline constexpr float kRoughLogScale = 0x1p-25f;

}  // namespace transartm::simd
