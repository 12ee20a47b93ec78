#pragma once

#include <algorithm>

#include "transartm/options.h"
#include "transartm/regularizer.h"

namespace transartm {

template <typename Kind>
bool Has(const ModelOptions& options) {
  return std::any_of(
      options.regularizers.begin(), options.regularizers.end(),
      [](const auto& each) { return dynamic_cast<const Kind*>(each.get()) != nullptr; });
}

}  // namespace transartm
