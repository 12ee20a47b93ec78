#include "transartm/text_settings.h"

#include <algorithm>

#include "base/text.h"
#include "text/json_reader.h"
#include "transartm/error.h"

namespace transartm {
namespace {

// The attribute, and its keys, are written by python/transartm/_texts/settings.py.
constexpr char kTextsKey[] = "texts";

WordsByModality ReadLists(JsonReader& json) {
  WordsByModality lists;
  json.Object([&](const std::string& modality) { lists[modality] = json.Strings(); });
  return lists;
}

std::vector<std::string> ReadModalities(JsonReader& json) {
  std::vector<std::string> modalities;
  json.Object([&](const std::string& /*field*/) {
    const std::string modality = json.String();
    if (std::ranges::count(modalities, modality) == 0) modalities.push_back(modality);
  });
  return modalities;
}

}  // namespace

TextSettings TextSettings::StoredIn(const Metadata& metadata) {
  const auto stored = metadata.attributes.find(kTextsKey);
  if (stored == metadata.attributes.end()) {
    throw InvalidArgument(
        "there are no text settings: the data was not read as texts by Python or the command line");
  }
  TextSettings settings;
  TextOptions& options = settings.options;
  JsonReader json(stored->second, "the text settings");
  const std::map<std::string, std::function<void()>> readers = {
      {"lowercase", [&] { options.lowercase = json.Flag(); }},
      {"stop_words", [&] { options.stop_words = json.Strings(); }},
      {"min_length", [&] { options.min_length = json.Count(); }},
      {"keep_numbers", [&] { options.keep_numbers = json.Flag(); }},
      {"ngrams", [&] { options.ngrams = json.Count(); }},
      {"sentences", [&] { options.sentences = json.Flag(); }},
      {"collocations", [&] { options.collocations = ReadLists(json); }},
      {"excluded", [&] { options.excluded = ReadLists(json); }},
      {"text_fields", [&] { settings.modalities = ReadModalities(json); }},
      {"keep_order", [&] { settings.keep_order = json.Flag(); }},
      {"tokenized", [&] { settings.tokenized = json.Flag(); }},
  };
  json.Object([&](const std::string& key) {
    if (!readers.contains(key)) json.Refuse();
    readers.at(key)();
  });
  return settings;
}

Collection TextSettings::Read(std::span<const std::string> texts, std::string_view modality) const {
  if (tokenized) {
    throw InvalidArgument(
        "the texts were cut by a tokenizer of your own, which cannot be stored: "
        "give a TextReader the tokens");
  }
  if (modality.empty() && modalities.size() != 1) {
    throw InvalidArgument("modality must be one of " + QuoteList(modalities));
  }
  Documents documents;
  Documents::Field& field = documents.fields.emplace_back();
  field.modality =
      modalities[modality.empty() ? 0 : IndexOfName("modality", "modality", modality, modalities)];
  for (const std::string& text : texts) {
    documents.ids.push_back(std::to_string(documents.ids.size()));
    field.items.push_back(text);
  }
  TextReader reader(options, {.keep_order = keep_order});
  reader.Add(documents);
  return reader.Finish();
}

}  // namespace transartm
