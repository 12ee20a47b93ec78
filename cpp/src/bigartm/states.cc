#include "bigartm/states.h"

#include "model/checks.h"
#include "model/layouts.h"
#include "transartm/bigartm/matrix_steps.h"

namespace transartm::bigartm {

void CheckTopicNames(const std::vector<std::string>& names) {
  Completed({.num_topics = 0, .topic_names = names});
}

BlockSums ColumnSums(const Matrix& values, const Vocabulary& vocabulary) {
  return ColumnSums(values, BlockRows(vocabulary));
}

ModelState StateOf(const TokenMatrix& phi, const TokenMatrix& counts) {
  const Vocabulary& vocabulary = *phi.tokens->vocabulary;
  const auto layout = std::make_shared<Layout>(Layout{.topic_names = phi.topic_names,
                                                      .vocabulary = phi.tokens->vocabulary,
                                                      .block_rows = BlockRows(vocabulary),
                                                      .shared_phi = true});
  const auto values = Aligned(counts, phi.tokens, phi.topic_names).values;
  return {layout, phi.values, values,
          std::make_shared<Matrix>(ToMatrix(ColumnSums(*values, vocabulary), values->columns()))};
}

}  // namespace transartm::bigartm
