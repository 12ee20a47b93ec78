#pragma once

#include <vector>

#include "em/container_terms.h"
#include "em/vertex_map.h"
#include "parallel/processor_pool.h"
#include "simd/kernels.h"

namespace transartm {

// Departures from the usual inner passes of a batch.
struct InnerPasses {
  // If set, where theta starts, with a row for each container. Otherwise it starts uniform.
  const Matrix* theta = nullptr;
  // If `last` is not 0, the passes [first, last) are run.
  size_t first = 0;
  size_t last = 0;
};

// The inner passes of `fit`, which explain each edge by its container's other edges. They ignore
// regularizers of p_tdx.
struct LeftOut {
  size_t passes = 0;  // 0 for plain EM
  // How much of an edge's own weight is left out.
  float share = 1;
  // Whether the last pass squares theta, which gives the edges to their container's main topics.
  bool sharpened = false;

  explicit operator bool() const { return passes > 0; }
};

// A batch and all that its containers are explained with.
struct BatchTask {
  const Batch& batch;
  const VertexMap& vertices;
  const simd::PhiRows& phi;
  const ContainerTerms& terms;
  float counter_scale;
  LeftOut left_out;
  InnerPasses inner;

  bool reshapes() const { return !left_out && terms.reshapes(); }
};

// Where the results of one container go. The last four start at its first edge.
struct ContainerOutput {
  float* theta;
  float* log_p;
  // What EdgeKernels::scatter or scatter_posteriors needs.
  float* ratios;
  int32_t* shifts;
  float*
      posteriors;  // a row for each edge, only where the terms reshape p_tdx or edges are left out
};

simd::Edges EdgesOf(const Batch& batch, size_t first, size_t count);

// The inner passes of ProcessBatch: theta of one container at fixed Phi. The result depends on
// that container alone, never on its neighbours or on the number of threads.
class Inference {
 public:
  Inference(const ModelOptions& options, size_t topics, ProcessorPool& pool);

  // A container with more edges is cut into segments that all threads share.
  size_t longest_short() const { return longest_short_; }

  // Each returns whether the container has anything that the model knows.
  bool InferShort(const BatchTask& task, size_t container, size_t worker,
                  simd::Lookahead& lookahead, const ContainerOutput& output);
  bool InferLong(const BatchTask& task, size_t container, const ContainerOutput& output);

 private:
  class SegmentBuffer {
   public:
    // Returns the edges' summed weight.
    float Gather(const BatchTask& task, size_t first, size_t count,
                 const simd::EdgeKernels& kernels, float* scratch);
    const simd::Segment& segment() const { return segment_; }

   private:
    simd::Segment segment_{};
    std::vector<const float*> rows_;
    std::vector<int32_t> shifts_;
    std::vector<float> weights_;
    Matrix products_;
  };

  enum Row { kCounts, kPartialCounts, kConstant, kAddend, kScratch, kNumRows };

  struct alignas(64) Worker {
    SegmentBuffer buffer;
    Matrix rows;
    std::vector<float> log_p;
    std::vector<float> ratios;
    Matrix posteriors;
  };

  Worker& WorkerAt(size_t index);
  // count_topics(total, counts) is the E-step at the current theta, which is n_td + r_td divided by
  // `total`; that is 0 for the uniform start.
  template <typename CountTopics>
  void Iterate(const BatchTask& task, size_t container, float mass, Worker& worker, float* theta,
               CountTopics count_topics);
  void InferReshaped(const BatchTask& task, size_t container, float mass, Worker& worker,
                     const ContainerOutput& output);
  void InferLeftOut(const BatchTask& task, size_t container, float mass, Worker& worker,
                    simd::Lookahead& lookahead, const ContainerOutput& output);
  // Evaluates a segment that starts `offset` edges into its container.
  void Finish(const BatchTask& task, const simd::Segment& segment, size_t offset, Worker& worker,
              const ContainerOutput& output);

  const ModelOptions& options_;
  const simd::Kernels& kernels_ = simd::ActiveKernels();
  ProcessorPool& pool_;
  size_t topics_;
  size_t stride_;
  size_t longest_short_;
  std::vector<Worker> workers_;
  std::vector<SegmentBuffer> kept_segments_;
  Matrix share_counts_;
};

}  // namespace transartm
