#include "transartm/regularizers/nested_vertices.h"

#include "base/settings.h"
#include "regularizers/relatives.h"
#include "regularizers/support.h"

namespace transartm {

NestedVertices::NestedVertices(RegularizerOptions options, std::vector<std::string> children,
                               std::vector<std::string> parents)
    : PhiRegularizer(kKind, std::move(options)),
      children_(std::move(children)),
      parents_(std::move(parents)) {
  RequireModality(*this, "the children");
  if (children_.empty() || children_.size() != parents_.size()) {
    throw InvalidArgument(name() + ": parents needs some children, and one parent for each");
  }
  Vocabulary known_parents;
  known_parents.AddBlock({});
  known_children_.AddBlock({});
  for (size_t i = 0; i < children_.size(); ++i) {
    const VertexId child = known_children_.Add(0, children_[i]);
    const VertexId parent = known_parents.Add(0, parents_[i]);
    if (child == parent_numbers_.size()) parent_numbers_.push_back(parent);
    if (parent_numbers_[child] != parent) {
      throw InvalidArgument(name() + ": " + Quote(children_[i]) + " has two parents");
    }
  }
  num_parents_ = known_parents.size();
}

NestedVertices::NestedVertices(const Parameters& parameters)
    : NestedVertices(RegularizerOptions::From(parameters), parameters.Strings("parents.child"),
                     parameters.Strings("parents.parent")) {}

void NestedVertices::Describe(Parameters& parameters) const {
  parameters.Set("parents.child", children_);
  parameters.Set("parents.parent", parents_);
}

// phi_vt dR/dphi_vt = n_v q_vt
PhiRegularizer::Term NestedVertices::Prepare(const PhiContext& context) const {
  const Layout& layout = *context.model.layout;
  std::vector<size_t> families(layout.vocabulary->size(), kNoFamily);
  size_t num_families = 0;
  for (const BlockId block : context.blocks) {
    std::vector<size_t> family_of_parent(num_parents_, kNoFamily);
    const RowRange rows = layout.block_rows[block];
    for (auto row = static_cast<VertexId>(rows.begin); row < rows.end; ++row) {
      const auto child = known_children_.Find(0, layout.vocabulary->name(row));
      if (!child) continue;
      size_t& family = family_of_parent[parent_numbers_[*child]];
      if (family == kNoFamily) family = num_families++;
      families[row] = family;
    }
  }
  if (num_families == 0) {
    throw InvalidArgument(name() + ": the model knows none of the children, such as " +
                          Quote(children_[0]));
  }
  return TopicsOfRelatives(context, std::move(families), num_families);
}

}  // namespace transartm
