#include "fuzzing.h"
#include "transartm/dictionary_file.h"

namespace transartm {

void Fuzz(std::string_view input) {
  std::optional<Dictionary> dictionary;
  if (!Accepts<FormatError>([&] { dictionary = DecodeDictionary(input); })) return;
  const std::string bytes = EncodeDictionary(*dictionary);
  Require(EncodeDictionary(DecodeDictionary(bytes)) == bytes);
}

}  // namespace transartm
