#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "transartm/parameters.h"

namespace transartm {

// Builds the one of `Kinds` whose kKind the spec names.
template <typename Base, typename... Kinds>
std::shared_ptr<Base> MakeFromSpec(const Spec& spec, std::string_view what) {
  using Factory = std::shared_ptr<Base> (*)(const Parameters&);
  const Factory factories[] = {[](const Parameters& parameters) -> std::shared_ptr<Base> {
    return std::make_shared<Kinds>(parameters);
  }...};
  const std::vector<std::string> kinds = {Kinds::kKind...};
  return factories[IndexOfName(what, "kind", spec.kind, kinds)](spec.parameters);
}

}  // namespace transartm
