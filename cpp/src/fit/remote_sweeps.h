#pragma once

#include <vector>

#include "em/remote_batches.h"
#include "em/row_tasks.h"
#include "fit/topic_store.h"

namespace transartm {

// Some sweeps in which each machine sees its own changes to the counts, but not the others'.
struct SweepRequest {
  // As a CountTable holds them.
  const Matrix& values;
  const BlockSums& totals;
  std::vector<float> floors;
  // Whether the values include the edges' present topics.
  bool counted;
  size_t num_sweeps;
  uint64_t seed;
};

// The side of RemoteBatches that the sampler uses.
class RemoteSweeps {
 public:
  static const RemoteSweeps* Of(const Collection& data) {
    return dynamic_cast<const RemoteSweeps*>(&data.source());
  }

  // Renews `topics`, and adds their counts to `counters`. Returns the number of edges that changed
  // their topic in the last sweep.
  virtual double Sweep(const RemoteModel& model, const SweepRequest& request, TopicStore& topics,
                       Matrix& counters) const = 0;

 protected:
  ~RemoteSweeps() = default;
};

}  // namespace transartm
