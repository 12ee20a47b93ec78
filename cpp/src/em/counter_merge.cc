#include "em/counter_merge.h"

#include <algorithm>

#include "em/inference.h"

namespace transartm {
namespace {

constexpr size_t kEdgesBetweenDrains = 1 << 16;
constexpr size_t kEdgesBetweenChecks = 1 << 12;

}  // namespace

CounterMerge::CounterMerge(const VertexMap& vertices, const simd::PhiRows& phi,
                           const simd::Kernels& kernels, Matrix& counters, ProcessorPool& pool)
    : phi_(phi),
      kernels_(kernels),
      counters_(counters),
      pool_(pool),
      scratch_(2, phi.topics),
      heavy_rows_(vertices.heavy_rows(), counters) {}

void CounterMerge::Add(const Window& window, size_t slice_index, size_t num_slices) {
  const auto boundary = [&](size_t i) {
    return most_slices() * i / num_slices * Matrix::kRowMultiple;
  };
  const simd::CounterSlice slice{counters_.data(), boundary(slice_index), boundary(slice_index + 1),
                                 pool_.size() > 1};
  const Batch& batch = *window.batch;
  for (size_t d = window.first; d < window.last; ++d) {
    const size_t end = batch.container_offsets[d + 1];
    for (size_t x = batch.container_offsets[d]; x < end;) {
      const size_t stop = std::min(end, (x / kEdgesBetweenChecks + 1) * kEdgesBetweenChecks);
      const size_t offset = x - window.first_edge();
      if (window.has_posteriors) {
        kernels_.edge.scatter_posteriors(phi_, EdgesOf(batch, x, stop - x),
                                         window.posteriors.data(offset), &window.ratios[offset],
                                         slice);
      } else {
        kernels_.edge.scatter(phi_, EdgesOf(batch, x, stop - x),
                              window.theta.data(d - window.first), &window.ratios[offset],
                              &window.shifts[offset], scratch_.data(), slice);
      }
      x = stop;
      if (x % kEdgesBetweenChecks == 0) pool_.CheckStop();
      if (x % kEdgesBetweenDrains == 0 || x == batch.num_edges())
        heavy_rows_.Drain(slice.begin, slice.end);
    }
  }
}

}  // namespace transartm
