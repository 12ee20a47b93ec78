#pragma once

#include <memory>
#include <string>

#include "transartm/vocabulary.h"

namespace transartm::bigartm {

// Between our names for the unnamed modality and type, and BigARTM's.
class Renaming {
 public:
  enum Direction { kToBigArtm, kToNative };

  // A name that `vocabulary` already has is not given a second time.
  Renaming(Direction direction, const Vocabulary& vocabulary);

  std::string Modality(const std::string& name) const {
    return name == from_.modality ? to_.modality : name;
  }
  std::string Type(const std::string& name) const { return name == from_.type ? to_.type : name; }
  // With the same vertex ids.
  std::shared_ptr<const Vocabulary> Renamed(const Vocabulary& vocabulary) const;

 private:
  Block from_, to_;
};

}  // namespace transartm::bigartm
