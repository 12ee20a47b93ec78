#pragma once

#include <optional>
#include <string>
#include <vector>

#include "transartm/model.h"

// How topics show in data: typical containers and transactions.

namespace transartm {

// Containers drawn evenly at random, few enough to infer `num_topics` for in a second or two, in
// memory and with the same vocabulary. A collection that is that small is returned as it is. It
// reads each batch once, and batch sizes do not affect the draw.
Collection SampleContainers(const Collection& data, size_t num_topics, const Monitor& monitor = {});

struct ContainerProfile {
  std::string id;
  double length = 0;  // the summed weight of its transactions
  // Its largest theta_td with their topics, largest first. Empty if nothing in it is known.
  std::vector<std::pair<size_t, float>> topics;
};

// Vertex ids are the model's.
struct TypicalContainer {
  size_t position;  // in the collection
  float theta;
  std::vector<VertexId> vertices;  // those of the main block that tie it most to the topic
};

struct TypicalTransaction {
  std::string type;
  std::vector<VertexId> vertices;
};

struct SurveyOptions {
  BlockId main_block = 0;
  // The most typical containers of a topic, and transactions of a topic and type.
  size_t count = 5;
  bool keep_profiles = true;
  std::optional<BlockId> time_block;
};

struct Survey {
  static constexpr size_t kProfileTopics = 4;
  static constexpr size_t kTellingVertices = 7;

  Evaluation evaluation;
  std::vector<ContainerProfile> containers;
  // By topic, best first. Containers rank by theta_td * n / (n + half the mean length), as a short
  // one is pure by chance. Of copies and near copies, one is listed.
  std::vector<std::vector<TypicalContainer>> typical_containers;
  // By topic, and within that by type and best first; only those of several vertices, all known.
  // They rank by p(t|d,x) * sum_v r_vt / sqrt(their length), where r_vt is phi_vt / sqrt(p(v)) as a
  // share of the largest in its block. No two start with the same vertex of the main block.
  std::vector<std::vector<TypicalTransaction>> typical_transactions;
  // The rows of the time block x topics: n_dx p(t|d,x), summed over the transactions that hold the
  // interval. Where it is their only known vertex, as the date of a document is, theta stands for
  // p(t|d,x): Phi of such dates is learnt from one vertex for each container, and is mostly noise.
  Matrix interval_counts;
};

// One pass over `data` that holds a window of Theta at a time. What is typical of a topic is sought
// in the containers that have it in their profile.
Survey SurveyContainers(const MasterModel& model, const Collection& data,
                        const SurveyOptions& options = {}, const Monitor& monitor = {});

}  // namespace transartm
