#include "fuzzing.h"
#include "transartm/bigartm/dictionary.h"

namespace transartm {

void Fuzz(std::string_view input) {
  bigartm::TokenDictionary dictionary;
  if (!Accepts<FormatError>([&] { dictionary = bigartm::LoadDictionary(AsFile(input)); })) return;
  const std::string bytes = EncodeDictionary(dictionary, "name");
  Require(EncodeDictionary(bigartm::DecodeDictionary(bytes), "name") == bytes);
  Require(dictionary.Filter({.max_size = 3}).size() <= 3);
}

}  // namespace transartm
