#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "recommend/histories.h"
#include "simd/kernels.h"
#include "transartm/matrix.h"

// Tempered EM (T. Hofmann, Probabilistic Latent Semantic Analysis, 1999): p_tdx is proportional to
// (theta_td prod_v phi_vt)^power. The engine's kernels compute that from raised Phi and theta.

namespace transartm::recommend {

// One topic model.
struct Start {
  float power = 1;
  // phi_vt^power, by the catalog's rows. Later rows are unknown to it.
  Matrix raised;

  // Writes phi_vt, padded as a row of a Matrix is.
  void GetPhi(size_t row, float* phi) const;
};

using Starts = std::vector<std::shared_ptr<const Start>>;

// The E-step for one container at a time. Each thread needs its own.
class ThetaSolver {
 public:
  // `row_of` is from KnownRows.
  ThetaSolver(size_t topics, std::span<const uint32_t> row_of, ProcessorPool& pool);

  // Takes up a container. `weights` are by edge of the container.
  void Open(const Start& start, const Batch& edges, size_t container, const float* weights);
  // From raised theta to the next one, which `theta()` then holds unraised.
  void Update(float* raised_theta);
  // Updates theta from a uniform one until it has about settled.
  void Infer(float* raised_theta);
  const float* theta() const { return rows_.data(kTheta); }

  // Calls visit(segment, position of its first edge in the container) for all edges.
  void ForEachSegment(const std::function<void(const simd::Segment&, size_t)>& visit);
  // Writes what EdgeKernels::scatter needs, by edge of the container.
  void Evaluate(const float* raised_theta, float* ratios, int32_t* shifts);
  const simd::PhiRows& phi() const { return phi_; }

 private:
  enum Row { kOnes, kZeros, kTheta, kCounts, kPartialCounts, kScratch, kNumRows };

  const simd::Kernels& kernels_ = simd::ActiveKernels();
  ProcessorPool& pool_;
  Matrix rows_;
  simd::PhiRows phi_;
  float power_ = 1;
  simd::Edges edges_{};
  const float* weights_ = nullptr;
  bool gathered_ = false;
  Matrix products_;
  std::vector<const float*> segment_rows_;
  std::vector<int32_t> shifts_;
  std::vector<float> segment_weights_, log_p_, ratios_;
  simd::Segment segment_;
};

// Maps each row of the catalog to itself, or to unknown from `known` on.
std::vector<uint32_t> KnownRows(const Catalog& catalog, size_t known);

// Fits starts to histories, on any number of threads with the same result.
class TemperedEm {
 public:
  TemperedEm(const Catalog& catalog, const Histories& histories, size_t topics, ProcessorPool& pool,
             std::function<void()> on_pass);

  Start Fresh(float power, uint64_t seed, size_t passes);
  // Goes on from a start that had another power, or other histories.
  Start Continued(Start start, float power, size_t passes);

 private:
  // With `infer`, theta starts afresh.
  void Pass(Start& start, float power, bool infer);
  void Count(const Start& start, size_t first, size_t last, bool infer);
  void ShareWithinParents();
  void Normalise(Start& start);

  const Catalog& catalog_;
  const Batch& edges_;
  ProcessorPool& pool_;
  std::function<void()> on_pass_;
  std::vector<uint32_t> row_of_;
  std::vector<ThetaSolver> solvers_;
  Matrix raised_theta_;
  Matrix counts_;
  Matrix scratch_;
  std::vector<float> ratios_;
  std::vector<int32_t> shifts_;
  Rows<Weighted> children_;  // of each finest parent: rows, with their summed weights
};

}  // namespace transartm::recommend
