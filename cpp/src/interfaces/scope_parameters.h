#pragma once

#include "transartm/model_state.h"
#include "transartm/parameters.h"

namespace transartm {

inline Scope ReadScope(const Parameters& parameters) {
  return {parameters.Strings("topics"), parameters.Strings("modalities"),
          parameters.Strings("transaction_types")};
}

inline Parameters NameAndScope(const std::string& name, const Scope& scope) {
  Parameters parameters;
  parameters.Set("name", name);
  parameters.Set("topics", scope.topics);
  parameters.Set("modalities", scope.modalities);
  parameters.Set("transaction_types", scope.transaction_types);
  return parameters;
}

}  // namespace transartm
