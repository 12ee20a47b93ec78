#include <algorithm>
#include <cmath>

#include "fuzzing.h"
#include "transartm/bigartm/token_matrix.h"

namespace transartm {

void Fuzz(std::string_view input) {
  bigartm::TokenMatrix matrix;
  if (!Accepts<FormatError>([&] { matrix = bigartm::LoadMatrix(AsFile(input)); })) return;
  const Matrix& values = *matrix.values;
  Require(values.rows() == matrix.tokens->vocabulary->size());
  Require(values.columns() == matrix.topic_names.size());
  for (const VertexId row : matrix.tokens->order) {
    Require(std::ranges::all_of(values[row], [](float value) { return std::isfinite(value); }));
  }
}

}  // namespace transartm
