#include "transartm/regularizers/nested_vertices.h"

#include "base/settings.h"
#include "regularizers/pooled_counts.h"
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

// phi_vt dR/dphi_vt = q_vt = n_at / n_t * n_v / n_a
PhiRegularizer::Term NestedVertices::Prepare(const PhiContext& context) const {
  const ModelState& model = context.model;
  const std::vector<float> counts = RowSums(context, *model.counts);
  std::vector<size_t> groups(counts.size(), kNoGroup);
  std::vector<double> group_counts;
  for (const BlockId block : context.blocks) {
    std::vector<size_t> group_of_parent(num_parents_, kNoGroup);
    const RowRange rows = model.layout->block_rows[block];
    for (auto row = static_cast<VertexId>(rows.begin); row < rows.end; ++row) {
      const auto child = known_children_.Find(0, model.layout->vocabulary->name(row));
      if (!child) continue;
      size_t& group = group_of_parent[parent_numbers_[*child]];
      if (group == kNoGroup) {
        group = group_counts.size();
        group_counts.push_back(0);
      }
      groups[row] = group;
      group_counts[group] += counts[row];
    }
  }
  if (group_counts.empty()) {
    throw InvalidArgument(name() + ": the model knows none of the children, such as " +
                          Quote(children_[0]));
  }
  std::vector<float> shares(counts.size(), 1.f);
  for (size_t row = 0; row < shares.size(); ++row) {
    if (groups[row] == kNoGroup) continue;
    shares[row] = Ratio(counts[row], static_cast<float>(group_counts[groups[row]]));
  }
  auto inverse_mass = std::make_shared<Matrix>(*model.topic_mass);
  for (const BlockId block : context.blocks) {
    for (float& mass : (*inverse_mass)[block]) mass = Ratio(1, mass);
  }
  auto pooled = std::make_shared<Matrix>(PooledCounts(context, groups, group_counts.size()));
  return RowByRow(context, [&model, pooled, inverse_mass, groups = std::move(groups),
                            shares = std::move(shares)](BlockId block, size_t row, float* out) {
    const float* family = groups[row] == kNoGroup ? model.counts->data(row) : pooled->data(groups[row]);
    const float* scales = inverse_mass->data(block);
    for (size_t t = 0; t < pooled->columns(); ++t) out[t] = family[t] * scales[t] * shares[row];
  });
}

}  // namespace transartm
