#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "transartm/matrix.h"
#include "transartm/monitor.h"
#include "transartm/vocabulary.h"

namespace transartm::bigartm {

// The rows of a matrix. BigARTM lists classes in any mixture, while the engine keeps each together.
struct Tokens {
  // `listed` has one block for each class, with an empty type.
  explicit Tokens(const Vocabulary& listed);

  std::shared_ptr<const Vocabulary> vocabulary;  // a vertex id is a row
  std::vector<VertexId> order;                   // the row of each listed token
};

// Phi, counters or a regularizer's term, as tokens x topics. Copies share the values.
struct TokenMatrix {
  std::vector<std::string> topic_names;
  std::shared_ptr<const Tokens> tokens;
  std::shared_ptr<const Matrix> values;
};

// The files of ARTM.save. Reading throws FormatError, naming the file.
TokenMatrix LoadMatrix(const std::filesystem::path& path, const Monitor& monitor = {});
void SaveMatrix(const TokenMatrix& matrix, std::string_view name, const std::filesystem::path& path,
                const Monitor& monitor = {});

// The framing of those files and of score_tracker.bin. A message must start with its field 1.
void ReadMessages(const std::filesystem::path& path,
                  const std::function<void(std::string_view)>& visit);
void WriteMessages(const std::filesystem::path& path, size_t count,
                   const std::function<std::string(size_t)>& message);

}  // namespace transartm::bigartm
