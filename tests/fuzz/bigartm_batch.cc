#include "fuzzing.h"
#include "transartm/bigartm/batches.h"

namespace transartm {

void Fuzz(std::string_view input) {
  std::optional<bigartm::Corpus> corpus;
  // With no memory to hold it, the batch is decoded again whenever it is loaded.
  const auto open = [&] { corpus = bigartm::OpenBatches({{AsFile(input)}}, 0); };
  if (!Accepts<FormatError>(open)) return;
  Require(corpus->item_ids.at(0).size() == corpus->collection.num_containers());
  RequireStorable(corpus->collection);
}

}  // namespace transartm
