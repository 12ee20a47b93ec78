#pragma once

#include <optional>
#include <string>
#include <vector>

#include "transartm/model.h"

namespace transartm {

// Another vertex of the transaction whose missing one is predicted.
struct GivenVertex {
  std::string modality;
  // One name for all queries, or one for each. An empty name is summed out, and so, with a warning,
  // is one that the model lacks.
  std::vector<std::string> names;
};

struct PredictOptions {
  // The block to predict. Names may be empty where only one block matches.
  std::string modality;
  std::string transaction_type;
  std::vector<GivenVertex> given;
  // By default theta ignores the modality's one-vertex transactions, such as the labels that are
  // to be predicted, unless the model has no other modality.
  bool use_labels = false;
  // The container of each query, by id. By default each container in turn is one query.
  std::optional<std::vector<std::string>> containers;
};

struct Prediction {
  StringTable container_ids;
  BlockId block = 0;
  Matrix values;  // queries x the block's vertices
};

// p(v | d, given), proportional to sum_t theta_td phi_vt prod_u phi_ut, in input order. A row is
// all zeros where the model holds the given vertices impossible.
Prediction Predict(const MasterModel& model, const Collection& data, const PredictOptions& options,
                   const Monitor& monitor = {});

struct TopPrediction {
  BlockId block = 0;
  size_t width = 0;  // `count`, or the block's size if that is less
  // Both hold `width` entries for each query in turn, the likeliest first.
  std::vector<VertexId> vertices;  // positions within the block
  std::vector<float> probabilities;
};

// The `count` largest entries of each row of Predict, in memory that does not grow with the whole
// matrix. Of equal ones, the earlier vertex comes first.
TopPrediction PredictTop(const MasterModel& model, const Collection& data, size_t count,
                         const PredictOptions& options, const Monitor& monitor = {});

}  // namespace transartm
