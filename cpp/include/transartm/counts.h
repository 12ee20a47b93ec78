#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "transartm/collection_builder.h"
#include "transartm/monitor.h"

namespace transartm {

// Containers by vertices in compressed sparse rows: row d holds the entries
// [row_offsets[d], row_offsets[d + 1]) of `columns` and `counts`.
struct SparseCounts {
  std::span<const int64_t> row_offsets;
  std::span<const int32_t> columns;
  std::span<const double> counts;
};

// A vocabulary of plain text in which vertex i is names[i]. Throws InvalidArgument if a name
// repeats.
Vocabulary WordVocabulary(std::span<const std::string> names);

// Adds a container for each row. A column is a vertex id of the builder's vocabulary. Without `ids`
// the containers are numbered from 0. Throws InvalidArgument, naming the row.
void AddCounts(const SparseCounts& matrix, std::span<const std::string> ids,
               CollectionBuilder& builder, const Monitor& monitor = {});

}  // namespace transartm
