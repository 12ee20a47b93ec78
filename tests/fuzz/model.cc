#include "fuzzing.h"
#include "io/model_file.h"

namespace transartm {

void Fuzz(std::string_view input) {
  StoredModel model;
  if (!Accepts<FormatError>([&] { model = DecodeModel(input); })) return;
  const std::string bytes = EncodeModel(model);
  Require(EncodeModel(DecodeModel(bytes)) == bytes);
}

}  // namespace transartm
