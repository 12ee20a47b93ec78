// The wire codec and a batch, under a manifest that is made to match.

#include "fuzzing.h"
#include "io/collection_codec.h"

namespace transartm {

void Fuzz(std::string_view input) {
  static const Collection source = ReadVowpalWabbit(
      TextSource::FromString("vocabulary", "d a b c ||buy |item a b c |store a b ||view a b c"));
  Manifest manifest{source.shared_vocabulary(), source.statistics()};
  manifest.stamps = {BatchStamp::Of(input)};
  BatchSize& size = manifest.statistics.batches[0] = {};
  Accepts<InvalidArgument>([&] {
    std::vector<float> weights;
    for (wire::Reader message(input); message.Next(); size.edges = weights.size()) {
      if (message.field() == 2) ++size.containers;
      if (message.field() == 4) message.AppendFixed(weights);
    }
  });
  Batch batch;
  if (!Accepts<FormatError>([&] { batch = BatchDecoder(manifest).Decode(0, input, "batch"); })) {
    return;
  }
  RequireStorable(
      Collection::FromBatches(manifest.vocabulary, {std::make_shared<Batch>(std::move(batch))}));
}

}  // namespace transartm
