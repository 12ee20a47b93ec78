#pragma once

#include <map>
#include <string>

namespace transartm {

struct ModalityInfo {
  // The type that the user's ids had, such as "int64". Empty means text. Only the Python layer
  // reads it: vertices are always matched by their text.
  std::string dtype;
  // Vertex name to the name that people know it by.
  std::map<std::string, std::string> display_names;

  bool operator==(const ModalityInfo&) const = default;
};

// What a collection knows beyond its edges. A model inherits it from the data it is fitted on.
struct Metadata {
  std::string container_name;   // such as "household"
  std::string container_dtype;  // as ModalityInfo::dtype
  std::map<std::string, ModalityInfo> modalities;
  // Notes from the reader, such as how a table's columns became transactions.
  std::map<std::string, std::string> attributes;

  bool operator==(const Metadata&) const = default;
};

}  // namespace transartm
