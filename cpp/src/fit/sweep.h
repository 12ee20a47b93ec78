#pragma once

#include <span>
#include <vector>

#include "em/container_terms.h"
#include "parallel/processor_pool.h"
#include "simd/kernels.h"

namespace transartm {

// Draws new topics for runs of containers while Phi stands still. An edge's draw depends on its
// container and its position alone, so threads may take containers in any order.
class Sweeper {
 public:
  Sweeper(size_t topics, size_t num_blocks, ProcessorPool& pool);

  void Draw(const simd::Numerators& numerators, const simd::Sweep& sweep, const Batch& batch,
            const ContainerTerms& terms, size_t first_container, size_t last_container);

 private:
  // A container, or a piece of a long one that does not see the other pieces' new topics.
  struct Piece {
    size_t container;
    size_t first, last;
    const float* start;  // for a long container: the two rows that Open wrote
  };

  struct alignas(64) Worker {
    Matrix rows;
    std::vector<float> block_scratch;
  };

  struct Task {
    const simd::Numerators& numerators;
    const simd::Sweep& sweep;
    const Batch& batch;
    const ContainerTerms& terms;
  };

  // Writes a container's n_td + r_td, and r_td.
  void Open(const Task& task, size_t container, float* counts, float* prior, float* scratch) const;
  void Work(const Task& task, std::atomic<size_t>& next_piece, Worker& worker);

  const simd::SamplerKernels& kernels_ = simd::ActiveKernels().sampler;
  ProcessorPool& pool_;
  size_t topics_;
  size_t stride_;
  size_t num_lanes_;
  std::vector<Piece> pieces_;
  std::vector<Worker> workers_;
};

}  // namespace transartm
