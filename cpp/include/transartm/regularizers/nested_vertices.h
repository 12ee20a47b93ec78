#pragma once

#include "transartm/regularizer.h"

namespace transartm {

// R = tau * sum_vt q_vt ln phi_vt with q_vt = p(a|t) p(v|a), where a is the parent of v: a track's
// artist, or a product's category. Both factors come from the counts of the children, so the
// parents need not be in the data. A vertex without a parent is its own.
class NestedVertices : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "nested_vertices";

  // Throws InvalidArgument for a child with two parents.
  NestedVertices(RegularizerOptions options, std::vector<std::string> children,
                 std::vector<std::string> parents);
  explicit NestedVertices(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;

 private:
  void Describe(Parameters& parameters) const override;

  std::vector<std::string> children_;
  std::vector<std::string> parents_;
  Vocabulary known_children_;
  std::vector<size_t> parent_numbers_;  // by id in known_children_
  size_t num_parents_ = 0;
};

}  // namespace transartm
