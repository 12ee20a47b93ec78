#pragma once

#include <vector>

#include "em/heavy_rows.h"
#include "em/vertex_map.h"
#include "em/window.h"
#include "parallel/processor_pool.h"
#include "simd/kernels.h"

namespace transartm {

// Adds windows to the one copy of the counters. Threads divide the topics, never the edges, so
// every counter receives its terms in input order whatever their number.
class CounterMerge {
 public:
  CounterMerge(const VertexMap& vertices, const simd::PhiRows& phi, const simd::Kernels& kernels,
               Matrix& counters, ProcessorPool& pool);

  size_t most_slices() const { return phi_.stride / Matrix::kRowMultiple; }
  // Adds one of `num_slices` ranges of topics. Windows must come in order, one at a time.
  void Add(const Window& window, size_t slice, size_t num_slices);
  // Call after the last window.
  void Finish() { heavy_rows_.Finish(); }

 private:
  const simd::PhiRows& phi_;
  const simd::Kernels& kernels_;
  Matrix& counters_;
  ProcessorPool& pool_;
  Matrix scratch_;  // slices use their own columns
  HeavyRows heavy_rows_;
};

}  // namespace transartm
