#pragma once

#include <functional>
#include <span>
#include <vector>

#include "data/batch_reader.h"
#include "em/inference.h"
#include "em/window.h"
#include "transartm/evaluation.h"

namespace transartm {

struct EStepRequest {
  std::vector<BatchPart> parts;
  // If set, receives tau_k n_dx p_tdx, times the batch's weight where there are any.
  Matrix* counters = nullptr;
  std::span<const double> batch_weights;
  // Infer theta from a random half of each container, and report the likelihood of the other.
  bool held_out = false;
  // Where that draw begins for each part. By default the parts' containers are numbered from 0.
  std::span<const uint64_t> first_containers;
  // If set, the likelihood is not evaluated.
  LeftOut left_out;
  // If set, asked on the calling thread before each batch, with its index.
  std::function<InnerPasses(size_t, const Batch&)> inner_passes;
  // If set, the number of the parts' edges is added to it.
  size_t* num_edges = nullptr;
  // Sees every window in order, on any thread.
  std::function<void(const Window&)> on_window;
  // True if that reads only theta and the containers' ids. Batches on other machines then stay
  // there.
  bool theta_only = false;
  // Called on the calling thread, with the batch's index, as the work on it ends.
  std::function<void(size_t)> on_batch;
};

// ProcessBatch on a pool. A batch is cut into windows of containers. While the threads infer theta
// in one window, some of them first merge the window before into the counters.
class EStep {
 public:
  // The arguments must outlive it. It serves any state of this layout.
  EStep(const ModelOptions& options, const Layout& layout, const Collection& data,
        ProcessorPool& pool);

  const VertexMap& vertices() const { return vertices_; }
  BatchReader& reader() { return reader_; }

  Evaluation Run(const ModelState& model, const EStepRequest& request);

 private:
  // Sets the window's last container, and makes room for its results.
  void Cut(const BatchTask& task, Window& window) const;
  void Infer(const BatchTask& task, Window& window);
  bool IsLong(const BatchTask& task, size_t container) const;

  const ModelOptions& options_;
  const Collection& data_;
  ProcessorPool& pool_;
  VertexMap vertices_;
  BatchReader reader_;
  Inference inference_;
  Matrix ones_;
  Window windows_[2];
};

}  // namespace transartm
