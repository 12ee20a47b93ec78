#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "transartm/history.h"
#include "transartm/matrix.h"
#include "transartm/metadata.h"
#include "transartm/parameters.h"
#include "transartm/vocabulary.h"

namespace transartm {

// The content of a model file. The model layer gives the parts their meaning.
struct StoredModel {
  std::vector<std::string> topic_names;
  // Names the rows of Phi; the vertices of a block are consecutive. Empty before the first fit.
  std::shared_ptr<const Vocabulary> vocabulary = std::make_shared<Vocabulary>();
  Metadata metadata;
  Parameters settings;
  std::vector<Spec> regularizers;
  std::vector<Spec> scores;
  History history;
  // "phi" and "counts" are vertices x topics. Others have any shape.
  std::map<std::string, std::shared_ptr<const Matrix>> matrices;
  // Bytes of any length, such as the state of an unfinished fit.
  std::map<std::string, std::string> attachments;
};

}  // namespace transartm
