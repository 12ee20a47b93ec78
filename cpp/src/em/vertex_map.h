#pragma once

#include <cstdint>
#include <vector>

#include "transartm/collection.h"
#include "transartm/model_state.h"
#include "transartm/options.h"

namespace transartm {

// How a collection's vertices meet a model's rows and weights. Built once for each call.
class VertexMap {
 public:
  VertexMap(const Layout& layout, const ModelOptions& options, const Collection& data);

  // By the collection's vertex id; simd::kUnknownRow where the model lacks the vertex.
  const std::vector<uint32_t>& rows() const { return rows_; }
  bool all_known() const { return all_known_; }
  bool any_known() const { return any_known_; }
  // Rows with so many occurrences that adding them one by one in float32 would lose some.
  const std::vector<uint32_t>& heavy_rows() const { return heavy_rows_; }

  // tau_k, times the modality's weight for an edge of one vertex. `block` is the collection's.
  float Factor(BlockId block, size_t edge_length) const {
    return edge_length == 1 ? single_factors_[block] : joint_factors_[block];
  }
  size_t CountUnknown(std::span<const VertexId> edge) const;
  // Writes the training weight of some edges: 0 where no vertex is known. Returns their sum.
  float Weigh(const Batch& batch, size_t first, size_t count, float* weights) const;

 private:
  const Vocabulary& vocabulary_;
  std::vector<uint32_t> rows_;
  std::vector<uint32_t> heavy_rows_;
  std::vector<float> single_factors_;
  std::vector<float> joint_factors_;
  bool all_known_ = true;
  bool any_known_ = false;
  bool weighted_ = false;
};

}  // namespace transartm
