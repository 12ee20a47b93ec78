#pragma once

#include <string>
#include <vector>

#include "em/row_tasks.h"
#include "transartm/bigartm/token_matrix.h"
#include "transartm/model_state.h"

// From BigARTM's matrices to the engine's states.

namespace transartm::bigartm {

// Throws InvalidArgument unless a model could have them.
void CheckTopicNames(const std::vector<std::string>& names);
// By class and topic.
BlockSums ColumnSums(const Matrix& values, const Vocabulary& vocabulary);
// On the tokens and topics of `phi`.
ModelState StateOf(const TokenMatrix& phi, const TokenMatrix& counts);

}  // namespace transartm::bigartm
