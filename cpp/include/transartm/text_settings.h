#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "transartm/model.h"
#include "transartm/texts.h"

namespace transartm {

// How Python's from_texts, or the command line, read the texts of a collection or model.
//
//   const auto settings = TextSettings::StoredIn(model);
//   Theta theta = model.Transform(settings.Read("Tea for two."));
struct TextSettings {
  // Throws InvalidArgument if they were not read there, and FormatError for damaged settings.
  static TextSettings StoredIn(const Metadata& metadata);
  static TextSettings StoredIn(const MasterModel& model) {
    return StoredIn(*model.state()->layout->metadata);
  }

  // A container for each text, with its position as its id. `modality` may be empty where the
  // texts had only one. May be called from any number of threads. Throws InvalidArgument if the
  // texts were `tokenized`: give a TextReader these `options` and your own tokens instead.
  Collection Read(std::span<const std::string> texts, std::string_view modality = {}) const;
  Collection Read(const std::string& text, std::string_view modality = {}) const {
    return Read({&text, 1}, modality);
  }

  TextOptions options;
  std::vector<std::string> modalities;  // of the fields of text
  bool keep_order = false;
  bool tokenized = false;  // whether the user cut the words
};

}  // namespace transartm
