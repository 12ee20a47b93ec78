#include "transartm/regularizers/sequence.h"

#include <algorithm>

#include "base/settings.h"

namespace transartm {

SequenceRegularizer::SequenceRegularizer(std::string kind, RegularizerOptions options, bool bigartm)
    : EdgeRegularizer(std::move(kind), std::move(options)) {
  if (bigartm == has_strength()) {
    throw InvalidArgument(name() + (bigartm ? ": BigARTM's form takes tau, not strength"
                                            : " takes a strength from 0 to 1, not tau"));
  }
  for (const double value : this->options().strength)
    RequireRange(name() + ": strength", value, 0, 1);
  for (const double value : this->options().tau) RequireRange(name() + ": tau", value, 0, 1e6);
}

EdgeRegularizer::Term SequenceRegularizer::Prepare(const BatchContext& context,
                                                   double coefficient) const {
  std::vector<bool> in_scope;
  for (const Block& block : context.vocabulary.blocks()) {
    in_scope.push_back(options().scope.Includes(block));
  }
  return [this, context, coefficient, in_scope](const ContainerState& state,
                                                EdgePosteriors posteriors) {
    const size_t first = context.batch.container_offsets[state.container];
    std::vector<float*> rows;
    std::vector<float> weights;
    for (size_t i = 0; i < posteriors.num_edges; ++i) {
      if (std::ranges::any_of(context.batch.edge(first + i), [&](VertexId vertex) -> bool {
            return in_scope[context.vocabulary.block_of(vertex)];
          })) {
        rows.push_back(posteriors.values + i * posteriors.stride);
        weights.push_back(context.batch.weights[first + i]);
      }
    }
    if (rows.empty()) return;
    Reshape({rows, weights, state.theta, context.topic_mask, static_cast<float>(coefficient)});
  };
}

}  // namespace transartm
