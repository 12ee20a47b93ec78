#pragma once

#include "base/stop_check.h"
#include "transartm/collection.h"

namespace transartm {

// One container of a loaded batch.
struct ContainerView {
  const Batch& batch;
  std::string_view id;
  size_t position;  // in the collection
  size_t first_edge, last_edge;
};

// Calls visit(container) for each in order, holding one batch at a time.
template <typename Visit>
void ForEachContainer(const Collection& data, const Monitor& monitor, Visit visit) {
  StopCheck stop_check(monitor);
  size_t position = 0;
  for (size_t index = 0; index < data.num_batches(); ++index) {
    const auto batch = data.LoadBatch(index);
    for (size_t d = 0; d < batch->num_containers(); ++d) {
      stop_check();
      visit(ContainerView{*batch, batch->container_ids[d], position++, batch->container_offsets[d],
                          batch->container_offsets[d + 1]});
    }
    monitor.Report({"containers", position, data.num_containers()});
  }
}

}  // namespace transartm
