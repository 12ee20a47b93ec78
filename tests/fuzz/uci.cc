// The input is a vocabulary, "#", and a docword file.

#include "fuzzing.h"

namespace transartm {

void Fuzz(std::string_view input) {
  const std::string vocabulary(input.substr(0, input.find('#')));
  const std::string docword(input.substr(input.find('#') + 1));
  std::optional<Collection> data;
  const auto read = [&] {
    data = ReadUci(TextSource::FromString("docword", docword),
                   TextSource::FromString("vocab", vocabulary),
                   {.build = {.batch_edges = 3}, .num_threads = 1});
  };
  if (Accepts<InvalidArgument>(read)) RequireStorable(*data);
}

}  // namespace transartm
