#include "em/counter_merge.h"

#include <algorithm>
#include <utility>

#include "em/inference.h"

namespace transartm {
namespace {

constexpr size_t kEdgesBetweenDrains = 1 << 16;
constexpr size_t kEdgesBetweenChecks = 1 << 12;

}  // namespace

CounterMerge::CounterMerge(const VertexMap& vertices, const simd::PhiRows& phi,
                           const simd::Kernels& kernels, Matrix& counters, ProcessorPool& pool)
    : vertices_(vertices),
      phi_(phi),
      kernels_(kernels),
      counters_(counters),
      pool_(pool),
      scratch_(2, phi.topics),
      heavy_sums_(vertices.heavy_rows().size() * phi.stride) {}

void CounterMerge::Add(const Window& window, size_t slice_index, size_t num_slices) {
  const auto boundary = [&](size_t i) {
    return most_slices() * i / num_slices * Matrix::kRowMultiple;
  };
  const simd::CounterSlice slice{counters_.data(), boundary(slice_index), boundary(slice_index + 1)};
  const Batch& batch = *window.batch;
  for (size_t d = window.first; d < window.last; ++d) {
    const size_t end = batch.container_offsets[d + 1];
    for (size_t x = batch.container_offsets[d]; x < end;) {
      const size_t stop = std::min(end, (x / kEdgesBetweenChecks + 1) * kEdgesBetweenChecks);
      const size_t offset = x - window.first_edge();
      if (window.has_posteriors) {
        AddPosteriors(window, x, stop, slice);
      } else {
        kernels_.edge.scatter(phi_, EdgesOf(batch, x, stop - x), window.theta.data(d - window.first),
                              &window.ratios[offset], &window.shifts[offset], scratch_.data(), slice);
      }
      x = stop;
      if (x % kEdgesBetweenChecks == 0) pool_.CheckStop();
      if (x % kEdgesBetweenDrains == 0 || x == batch.num_edges()) DrainHeavyRows(slice);
    }
  }
}

void CounterMerge::Finish() {
  const double* sums = heavy_sums_.data();
  for (const uint32_t row : vertices_.heavy_rows()) {
    for (size_t t = 0; t < phi_.stride; ++t) counters_.data(row)[t] += static_cast<float>(*sums++);
  }
}

void CounterMerge::AddPosteriors(const Window& window, size_t first, size_t last,
                                 const simd::CounterSlice& slice) {
  const size_t end = std::min(slice.end, phi_.topics);
  for (size_t x = first; x < last; ++x) {
    const float* posterior = window.posteriors.data(x - window.first_edge());
    const float weight = window.ratios[x - window.first_edge()];
    for (const VertexId vertex : window.batch->edge(x)) {
      if (phi_.row_of[vertex] == simd::kUnknownRow) continue;
      float* counters = counters_.data(phi_.row_of[vertex]);
      for (size_t t = slice.begin; t < end; ++t) counters[t] += weight * posterior[t];
    }
  }
}

void CounterMerge::DrainHeavyRows(const simd::CounterSlice& slice) {
  double* sums = heavy_sums_.data();
  for (const uint32_t row : vertices_.heavy_rows()) {
    float* counters = counters_.data(row);
    for (size_t t = slice.begin; t < slice.end; ++t) sums[t] += std::exchange(counters[t], 0.f);
    sums += phi_.stride;
  }
}

}  // namespace transartm
