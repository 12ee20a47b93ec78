// A manifest followed by its batches, as in a pickled collection.

#include "fuzzing.h"

namespace transartm {

void Fuzz(std::string_view input) {
  std::optional<Collection> data;
  if (!Accepts<FormatError>([&] { data = DecodeCollection(input); })) return;
  // A slice works out its statistics anew, which visits every vertex and block of each edge.
  RequireStorable(data->Slice(0, data->num_batches()));
}

}  // namespace transartm
