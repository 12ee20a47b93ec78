#pragma once

#include <span>
#include <vector>

#include "parallel/processor_pool.h"
#include "recommend/catalog.h"

namespace transartm::recommend {

// Tells how long ago a time was by the share of all transactions that came later, so that the unit
// of time does not matter.
class Clock {
 public:
  // Over the ledger's edges that have a positive weight.
  Clock(const Catalog& catalog, std::span<const float> weights);
  float Age(double time) const;

 private:
  std::vector<double> times_;
  std::vector<float> ages_;  // before the first time, and from each on
};

// The time of an edge, or the earliest of all.
double TimeOf(std::span<const VertexId> edge, std::span<const Meaning> meanings);

// One item of one transaction of the target's type.
struct Event {
  uint32_t item;
  float weight;
  // From 0, the latest, to 1: by the Clock, or without times by the place in the container.
  float age;
};

// What containers have done, in the forms that recommending needs. Weights are damped, as the
// hundredth purchase says less than the first.
struct Histories {
  // Adds the containers of a batch, without the edges whose weight is 0.
  void Add(const Batch& batch, std::span<const float> weights, std::span<const Meaning> meanings,
           const Catalog& catalog, const Clock& clock, ProcessorPool& pool);
  size_t size() const { return events.size(); }

  Rows<Event> events;  // the oldest first
  // For each event, the row of each context that gets counts, or kNone.
  std::vector<uint32_t> contexts;
  // The distinct rows of items, and of other types' vertices, each weighing 1 for the latest down
  // to nearly 0. Containers are similar if they share these.
  Rows<Weighted> traits;
  Rows<Weighted> items_of_other_types;
  // For the topics: equal edges merged, whose vertices are rows of Phi. `edge_offsets` is set.
  Batch edges{.edge_offsets = {0}};
  std::vector<float> edge_recency;  // as the weights of traits
};

// A container among histories.
struct Query {
  const Histories* histories = nullptr;  // null for an empty history
  size_t index = 0;
  // The same container in the training data, which is not its own neighbour.
  uint32_t self = kNone;
  // The row of each of the settings' contexts, or kNone. Empty if none is given.
  std::vector<uint32_t> contexts;

  std::span<const Event> events() const {
    return histories ? histories->events[index] : std::span<const Event>();
  }
};

}  // namespace transartm::recommend
