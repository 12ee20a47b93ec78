#pragma once

#include <span>
#include <vector>

#include "em/vertex_map.h"
#include "transartm/model_state.h"

namespace transartm {

// How the probabilities of Phi are adjusted before transactions are scored.
struct PhiAdjustment {
  // The share of its weight that a transaction has in the counters, and that is taken out again.
  double counted_share = 0;
  // Lean on the vertices' frequencies in the data itself, so that one which is merely new or
  // common there is no surprise.
  bool adapt = false;
};

// prod_v p(v|t) of transactions, smoothed so that none is impossible. Const members are
// thread-safe.
class EdgeLikelihood {
 public:
  // Belongs to one thread.
  struct Product {
    std::vector<double> values;  // by topic, in units of exp(log_scale)
    double log_scale = 0;
    double log_independent = 0;  // of the product of the vertices' overall shares
    uint32_t num_unknown = 0;

    std::vector<double> rest;
    std::vector<VertexId> sorted;
  };

  // The arguments must outlive it.
  EdgeLikelihood(const ModelState& model, const Collection& data, const VertexMap& vertices,
                 PhiAdjustment adjustment);

  bool leaves_out() const { return adjustment_.counted_share > 0; }

  // With `posterior`, which is p(t|d,x), the transaction's own counts are left out of Phi.
  void Compute(std::span<const VertexId> edge, double weight, std::span<const double> posterior,
               Product& product) const;

 private:
  struct Vertex {
    double count = 0;       // over all topics
    double block_mass = 1;  // the counts of its block
    double least_share = 0;
    double data_share = 0;
  };

  // Sets `rest` to the vertex's row of Phi without `own` counts, which were spread as `posterior`.
  void RowWithout(VertexId vertex, double own, std::span<const double> posterior,
                  std::vector<double>& rest) const;

  const ModelState& model_;
  const Collection& data_;
  const VertexMap& map_;
  PhiAdjustment adjustment_;
  std::vector<Vertex> vertices_;  // by the collection's id
};

// By vertex id, its share of the weight of its block of the collection.
std::vector<double> VertexShares(const Collection& data);

}  // namespace transartm
