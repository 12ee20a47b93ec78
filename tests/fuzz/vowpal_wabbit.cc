#include "fuzzing.h"
#include "io/text_fields.h"

namespace transartm {

void Fuzz(std::string_view input) {
  // The length picks the settings, so that any Vowpal Wabbit file serves as a seed.
  const size_t step = 1 + input.size() % 97;
  const ReadOptions options{.build = {.batch_edges = 5, .keep_order = input.size() % 2 == 0},
                            .num_threads = 1};
  TextSource text = TextSource::FromString("text", std::string(input));
  text.read = [read = text.read, step](std::span<char> buffer) { return read(buffer.first(step)); };
  std::optional<Collection> data;
  if (Accepts<InvalidArgument>([&] { data = ReadVowpalWabbit(text, options); })) {
    RequireStorable(*data);
  }

  std::string field, scratch;
  AppendEscaped(input, field);
  std::string_view rest = field;
  Require(Unescape(TakeField(rest), scratch) == input);
}

}  // namespace transartm
