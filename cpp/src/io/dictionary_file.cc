#include "transartm/dictionary_file.h"

#include <algorithm>

#include "io/record_file.h"
#include "io/vocabulary_codec.h"

namespace transartm {
namespace {

constexpr std::string_view kDictionaryKind = "dictionary";

enum DictionaryField {
  kNumContainers = 2,
  kMetadata,
  kVocabulary,
  kTf,
  kDf,
  kPairFirst,
  kPairSecond,
  kPairTf,
  kPairDf,
  kPairPpmi,
  kPairPpmiDf,
};

// Calls visit(field, array) for each array of the file.
template <typename Entries, typename Pairs, typename Visit>
void ForEachArray(Entries& entries, Pairs& pairs, Visit visit) {
  visit(kTf, entries.tf);
  visit(kDf, entries.df);
  visit(kPairFirst, pairs.first);
  visit(kPairSecond, pairs.second);
  visit(kPairTf, pairs.tf);
  visit(kPairDf, pairs.df);
  visit(kPairPpmi, pairs.ppmi);
  visit(kPairPpmiDf, pairs.ppmi_df);
}

void Write(const Dictionary& dictionary, RecordWriter::Output output, const Monitor& monitor) {
  RecordWriter records(kDictionaryKind, std::move(output), monitor);
  wire::Writer head;
  head.Varint(kFormatVersionField, kFormatVersion);
  head.Varint(kNumContainers, dictionary.entries().num_containers);
  head.Message(kMetadata, WriteMetadata(dictionary.entries().metadata));
  records.Add(head);
  WriteVocabulary(dictionary.vocabulary(), kVocabulary, records);
  const auto write_array = [&](uint32_t field, const auto& array) {
    const size_t step = kChunkBytes / sizeof(array[0]);
    for (size_t at = 0; at < array.size(); at += step) {
      wire::Writer record;
      record.PackedFixed(field, std::span(array).subspan(at, std::min(step, array.size() - at)));
      records.Add(record);
    }
  };
  ForEachArray(dictionary.entries(), dictionary.cooccurrences(), write_array);
  records.Finish();
}

Dictionary Read(RecordReader records) {
  return Decoding(records.name(), [&] {
    Dictionary::Entries entries;
    Cooccurrences pairs;
    while (std::optional<wire::Reader> record = records.Next()) {
      while (record->Next()) {
        if (record->field() == kNumContainers) entries.num_containers = record->Varint();
        if (record->field() == kMetadata) ReadMetadata(record->Message(), entries.metadata);
        if (record->field() == kVocabulary) ReadVocabulary(record->Message(), entries.vocabulary);
        ForEachArray(entries, pairs, [&](uint32_t field, auto& array) {
          if (record->field() == field) record->AppendFixed(array);
        });
      }
    }
    records.ExpectEnd();
    return Dictionary(std::move(entries), std::move(pairs));
  });
}

}  // namespace

void SaveDictionary(const Dictionary& dictionary, const std::filesystem::path& path,
                    const Monitor& monitor) {
  AtomicFile file(path);
  Write(dictionary, [&](std::string_view bytes) { file.Write(bytes); }, monitor);
  file.Commit();
}

Dictionary LoadDictionary(const std::filesystem::path& path, const Monitor& monitor) {
  return Read({kDictionaryKind, path, monitor});
}

std::string EncodeDictionary(const Dictionary& dictionary) {
  std::string encoded;
  Write(dictionary, [&](std::string_view bytes) { encoded += bytes; }, {});
  return encoded;
}

Dictionary DecodeDictionary(std::string_view bytes) {
  return Read({kDictionaryKind, "the encoded dictionary", bytes, {}});
}

}  // namespace transartm
