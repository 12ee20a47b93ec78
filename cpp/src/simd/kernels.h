#pragma once

// The vectorised inner loops. The sources in isa/ are compiled once for each instruction set, so
// this header holds plain data and no inline function: a linker could hand the AVX-512 copy of one
// to a caller on an older CPU.
//
// Every array of topics is padded with zeros to the stride of a Matrix.

#include <cstddef>
#include <cstdint>

#include "simd/sampler_kernels.h"

namespace transartm::simd {

inline constexpr uint32_t kUnknownRow = UINT32_MAX;
// Arrays with one element for each edge of a Segment have room for this many more.
inline constexpr size_t kSegmentPadding = 32;
// Stands for the logarithm of a probability of zero.
inline constexpr float kImpossible = -3e38f;

// Phi, as the vertex ids of one collection address it.
struct PhiRows {
  const float* values;
  const uint32_t* row_of;
  // The row of an unknown vertex: multiplying by it sums the vertex out.
  const float* ones;
  size_t stride;
  size_t topics;
};

// Consecutive edges of a batch. The arrays are the whole batch's.
struct Edges {
  const uint32_t* vertices;
  const uint32_t* offsets;  // null when every edge has one vertex
  size_t num_entries;       // in `vertices`
  size_t first;
  size_t count;
};

// Edges of one container, made ready for the inner passes.
struct Segment {
  size_t count;
  // 2^shift * prod_v phi_vt. For one vertex it is the row in Phi itself.
  const float** rows;
  int32_t* shifts;
  float* weights;
};

// Vertices that come soon. Their rows are fetched while the inner passes keep the CPU busy.
struct Lookahead {
  const PhiRows* phi;
  const uint32_t* next;
  const uint32_t* end;
};

// The topics [begin, end), both multiples of Matrix::kRowMultiple, of a matrix shaped as Phi.
struct CounterSlice {
  float* values;
  size_t begin;
  size_t end;
  bool cold;  // the rows of Phi have left this core's cache since they were gathered
};

struct ThetaUpdate {
  float total;   // before normalising
  float change;  // summed over the topics
};

// weight_x p_tdx = ratios[x] * values[x * stride + t], for the edges of a Segment.
struct Posteriors {
  float* values;  // with room for the padding
  float* ratios;
  size_t stride;
  // Where the new values go, with no padding: `values` itself, or their final place.
  float* out;
  // Whether theta counts twice in p_tdx.
  bool sharpened;
};

struct EdgeKernels {
  // Sets the segment's count, rows and shifts, and pads its weights. `products` has a row for each
  // edge unless all have one vertex; `scratch` has one row.
  void (*gather)(const PhiRows& phi, const Edges& edges, float* products, float* scratch,
                 Segment& segment);
  // counts_t = sum_x weight_x p_tdx
  void (*count_topics)(const Segment& segment, const float* theta, size_t topics,
                       Lookahead& lookahead, float* counts);
  // The same, but an edge is explained by the other edges' theta: the share that it had in
  // `posteriors`, times `own_scale`, is left out. With a scale of 0 they need not be set.
  void (*count_topics_left_out)(const Segment& segment, const float* theta, size_t topics,
                                float own_scale, const Posteriors& posteriors, Lookahead& lookahead,
                                float* counts);
  // theta = norm(counts + addend)
  ThetaUpdate (*update_theta)(const float* counts, const float* addend, size_t topics,
                              float* theta);
  // For each edge ln p(x|d), and the ratio that turns theta_t * row_t into weight * p_tdx.
  void (*evaluate)(const Segment& segment, const float* theta, size_t topics, float* log_p,
                   float* ratios);
  // Adds weight * p_tdx to the counters of every known vertex. `scratch` has two rows.
  void (*scatter)(const PhiRows& phi, const Edges& edges, const float* theta, const float* ratios,
                  const int32_t* shifts, float* scratch, const CounterSlice& counters);
  // The same from stored posteriors, which start at the first edge.
  void (*scatter_posteriors)(const PhiRows& phi, const Edges& edges, const float* posteriors,
                             const float* ratios, const CounterSlice& counters);
};

// These work on `rows` consecutive rows of `stride` floats. Outputs may be inputs too.
struct MatrixKernels {
  float (*dot)(const float* a, const float* b, size_t stride);
  // sums_t += sum_v |values_vt|
  void (*add_column_sums)(const float* values, size_t rows, size_t stride, double* sums);
  // out_vt = a_vt + scales_t * b_vt
  void (*add_scaled)(const float* a, const float* scales, const float* b, size_t rows,
                     size_t stride, float* out);
  // out_vt = scales_t * values_vt, or 0 where that is below `least`
  void (*scale_and_clip)(const float* values, const float* scales, float least, size_t rows,
                         size_t stride, float* out);
};

struct RankingKernels;

struct Kernels {
  const char* name;
  const EdgeKernels& edge;
  const MatrixKernels& matrix;
  const SamplerKernels& sampler;
  const RankingKernels& ranking;
};

// The fastest set that this CPU runs, or the one that TRANSARTM_ISA names.
const Kernels& ActiveKernels();

}  // namespace transartm::simd
