#pragma once

#include "transartm/regularizer.h"

namespace transartm {

// R = tau * sum_vt n_v q_vt ln phi_vt, where q_vt is p(t|a) of the parent a of v, such as a track's
// artist. It smooths phi_vt toward p(a|t) p(v|a). The estimate comes from the counts of the other
// children, so the parents need not be in the data.
class NestedVertices : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "nested_vertices";

  // Throws InvalidArgument for a child with two parents.
  NestedVertices(RegularizerOptions options, std::vector<std::string> children,
                 std::vector<std::string> parents);
  explicit NestedVertices(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;
  bool treats_topics_alike() const override { return true; }

 private:
  void Describe(Parameters& parameters) const override;

  std::vector<std::string> children_;
  std::vector<std::string> parents_;
  Vocabulary known_children_;
  std::vector<size_t> parent_numbers_;  // by id in known_children_
  size_t num_parents_ = 0;
};

}  // namespace transartm
