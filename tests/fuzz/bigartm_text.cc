// The input is a dictionary as text, "#", and its co-occurrences.

#include "fuzzing.h"
#include "transartm/bigartm/dictionary.h"

namespace transartm {

void Fuzz(std::string_view input) {
  const auto read = [](std::string_view text) {
    return bigartm::ReadDictionaryText(TextSource::FromString("dictionary", std::string(text)));
  };
  bigartm::TokenDictionary dictionary;
  std::string text;
  const auto rewrite = [&] {
    dictionary = read(input.substr(0, input.find('#')));
    text = DictionaryText(dictionary, "name");
  };
  if (!Accepts<InvalidArgument>(rewrite)) return;
  Require(DictionaryText(read(text), "name") == text);
  const std::string pairs(input.substr(input.find('#') + 1));
  Accepts<InvalidArgument>(
      [&] { WithPairsFrom(dictionary, TextSource::FromString("pairs", pairs), true); });
}

}  // namespace transartm
