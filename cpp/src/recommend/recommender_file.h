#pragma once

#include <memory>
#include <string_view>

#include "io/record_file.h"
#include "recommend/fitted.h"

// The file of proto/recommender.proto. Equal content gives equal bytes.

namespace transartm::recommend {

inline constexpr std::string_view kRecommenderKind = "recommender";

struct Stored {
  RecommenderOptions options;
  std::shared_ptr<const Fitted> fitted;  // null before a fit
};

// Throws InvalidArgument, naming the option, for one that is out of range.
void CheckOptions(const RecommenderOptions& options);

void WriteRecommender(const Stored& stored, RecordWriter::Output output, const Monitor& monitor);
// Throws FormatError for a damaged or newer file.
Stored ReadRecommender(RecordReader records, const Monitor& monitor);

}  // namespace transartm::recommend
