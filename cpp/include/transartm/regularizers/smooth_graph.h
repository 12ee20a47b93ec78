#pragma once

#include <map>

#include "transartm/regularizers/pair_regularizer.h"

namespace transartm {

struct SmoothGraphOptions {
  // "squares": R = -tau/2 * sum_(u,v) S_uv sum_t (p_ut - p_vt)^2.
  // "kl": R = tau * sum_(u,v) S_uv sum_t (q_vt ln p_ut + q_ut ln p_vt), where q is p held fixed.
  // "bigartm": the term of "squares" without its factor phi_ut, as in BigARTM's NetPlsa.
  std::string form = "squares";
  // D_v by vertex, such as its number of containers; 1 for those left out. Without any, D_v is the
  // vertex's count sum_t n_t phi_vt. Not for "kl".
  std::map<std::string, double> sizes;
  bool directed = false;

  static SmoothGraphOptions From(const Parameters& parameters);
};

// Linked vertices get similar topics p_vt = n_t phi_vt / D_v. With `strength`, the links together
// weigh that share of the counts of the linked vertices, and no step passes the neighbours.
class SmoothGraph : public PairRegularizer {
 public:
  static constexpr const char* kKind = "smooth_graph";

  SmoothGraph(RegularizerOptions options, VertexPairs edges, SmoothGraphOptions graph = {})
      : SmoothGraph(kKind, std::move(options), std::move(edges), std::move(graph)) {}
  explicit SmoothGraph(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;

 protected:
  SmoothGraph(std::string kind, RegularizerOptions options, VertexPairs edges,
              SmoothGraphOptions graph);
  void DescribeForm(Parameters& parameters) const;

 private:
  void Describe(Parameters& parameters) const override;
  bool scales_itself() const override { return true; }

  SmoothGraphOptions graph_;
};

}  // namespace transartm
