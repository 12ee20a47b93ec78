#include "transartm/texts.h"

#include <pybind11/functional.h>
#include <pybind11/stl/filesystem.h>

#include <optional>

#include "common.h"
#include "string_tables.h"
#include "transartm/io.h"

namespace transartm::python {
namespace {

// The members of Documents::Field.
using Field = std::tuple<std::string, Documents::Kind, py::list, std::vector<size_t>>;

// A reader whose unfinished folder goes away on `close`, however long a traceback keeps it alive.
class ClosableReader {
 public:
  ClosableReader(const TextOptions& options, const BuildOptions& build,
                 const std::optional<std::filesystem::path>& folder, bool overwrite)
      : reader_(std::in_place, options, build,
                folder ? MakeFolderSink(*folder, overwrite) : nullptr) {}

  void Add(const py::list& ids, const std::vector<Field>& fields) {
    Documents documents{ToTable(ids, "surrogatepass"), {}};
    for (const auto& [modality, kind, items, offsets] : fields) {
      // In running text half an emoji is mere punctuation. In a name it must be refused.
      const char* errors = kind == Documents::Kind::kText ? "replace" : "surrogatepass";
      documents.fields.push_back({modality, kind, ToTable(items, errors), offsets});
    }
    Monitored(py::none(), [&](const Monitor& monitor) { reader_.value().Add(documents, monitor); });
  }

  Collection Finish(const Metadata& metadata) {
    const py::gil_scoped_release released;
    return reader_.value().Finish(metadata);
  }

  void Close() { reader_.reset(); }

 private:
  std::optional<TextReader> reader_;
};

TextOptions MakeOptions(std::function<CharacterClass(uint32_t)> classify,
                        std::function<std::string(std::string_view, bool)> normalize,
                        const py::dict& settings, WordsByModality collocations,
                        WordsByModality excluded) {
  const Parameters values = ToParameters(settings);
  return {.unicode = {std::move(classify), std::move(normalize)},
          .lowercase = values.Flag("lowercase"),
          .stop_words = values.Strings("stop_words"),
          .min_length = values.Count("min_length", 1),
          .keep_numbers = values.Flag("keep_numbers"),
          .ngrams = values.Count("ngrams", 1),
          .collocations = std::move(collocations),
          .excluded = std::move(excluded),
          .sentences = values.Flag("sentences"),
          .num_threads = values.Count("num_threads", 0)};
}

}  // namespace

void BindTexts(py::module_& module) {
  py::enum_<CharacterClass>(module, "CharacterClass")
      .value("LETTER", CharacterClass::kLetter)
      .value("DIGIT", CharacterClass::kDigit)
      .value("MARK", CharacterClass::kMark)
      .value("JOINER", CharacterClass::kJoiner)
      .value("SPACE", CharacterClass::kSpace)
      .value("PUNCTUATION", CharacterClass::kPunctuation)
      .value("FULL_STOP", CharacterClass::kFullStop)
      .value("IDEOGRAPH", CharacterClass::kIdeograph)
      .value("KATAKANA", CharacterClass::kKatakana)
      .value("UNSPACED", CharacterClass::kUnspaced);

  py::enum_<Documents::Kind>(module, "FieldKind")
      .value("TEXT", Documents::Kind::kText)
      .value("TOKENS", Documents::Kind::kTokens)
      .value("NAMES", Documents::Kind::kNames);

  py::class_<TextOptions>(module, "TextOptions")
      .def(py::init(&MakeOptions), "classify"_a, "normalize"_a, "settings"_a, "collocations"_a,
           "excluded"_a);

  py::class_<ClosableReader>(module, "TextReader")
      .def(py::init<const TextOptions&, const BuildOptions&,
                    const std::optional<std::filesystem::path>&, bool>(),
           "options"_a, "build"_a, "folder"_a, "overwrite"_a)
      .def("add", &ClosableReader::Add, "ids"_a, "fields"_a)
      .def("finish", &ClosableReader::Finish, "metadata"_a)
      .def("close", &ClosableReader::Close);

  module.attr("MAX_PHRASE_WORDS") = kMaxPhraseWords;
  module.def(
      "find_collocations",
      [](const Collection& data, double min_count, double threshold) {
        return Monitored(py::none(), [&](const Monitor& monitor) {
          return FindCollocations(data, {min_count, threshold}, monitor);
        });
      },
      "data"_a, "min_count"_a, "threshold"_a);
}

}  // namespace transartm::python
