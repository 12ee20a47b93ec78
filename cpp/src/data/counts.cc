#include "transartm/counts.h"

#include <algorithm>

#include "base/stop_check.h"
#include "base/text.h"
#include "transartm/error.h"

namespace transartm {

Vocabulary WordVocabulary(std::span<const std::string> names) {
  Vocabulary vocabulary;
  const BlockId block =
      vocabulary.AddBlock({std::string(kDefaultType), std::string(kDefaultModality)});
  for (size_t column = 0; column < names.size(); ++column) {
    if (const VertexId vertex = vocabulary.Add(block, names[column]); vertex != column) {
      throw InvalidArgument("vocabulary: " + Quote(names[column]) + " names both column " +
                            std::to_string(vertex) + " and column " + std::to_string(column));
    }
  }
  return vocabulary;
}

void AddCounts(const SparseCounts& matrix, std::span<const std::string> ids,
               CollectionBuilder& builder, const Monitor& monitor) {
  const auto offsets = matrix.row_offsets;
  if (offsets.empty() || offsets.front() < 0 || !std::ranges::is_sorted(offsets) ||
      static_cast<size_t>(offsets.back()) > std::min(matrix.columns.size(), matrix.counts.size())) {
    throw InvalidArgument("matrix: the row offsets do not divide the entries among the rows");
  }
  const size_t rows = offsets.size() - 1;
  if (!ids.empty() && ids.size() != rows) {
    throw InvalidArgument("ids: got " + std::to_string(ids.size()) + " for a matrix of " +
                          std::to_string(rows) + " rows");
  }
  StopCheck check_stop(monitor);
  for (size_t row = 0; row < rows; ++row) {
    check_stop();
    builder.BeginContainer(ids.empty() ? std::to_string(row) : ids[row]);
    for (int64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      const auto vertex = static_cast<VertexId>(matrix.columns[entry]);
      try {
        builder.AddEdge({&vertex, 1}, matrix.counts[entry]);
      } catch (const InvalidArgument& error) {
        throw InvalidArgument("matrix, row " + std::to_string(row) + ", column " +
                              std::to_string(matrix.columns[entry]) + ": " + error.what());
      }
    }
  }
}

}  // namespace transartm
