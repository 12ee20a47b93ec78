#pragma once

#include <string>

namespace transartm {

// "name.field", or the one of them that is not empty.
inline std::string JoinFields(const std::string& name, const std::string& field) {
  return name.empty() || field.empty() ? name + field : name + "." + field;
}

}  // namespace transartm
