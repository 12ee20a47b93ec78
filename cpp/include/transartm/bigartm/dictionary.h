#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "transartm/dictionary.h"
#include "transartm/io.h"

namespace transartm::bigartm {

// Minimums are inclusive and maximums exclusive. Rates are shares of the documents.
struct TokenFilter {
  static constexpr double kUnbounded = std::numeric_limits<double>::infinity();

  std::optional<std::string> class_id;  // tokens of other classes pass
  double min_df = 0, max_df = kUnbounded;
  double min_df_rate = 0, max_df_rate = kUnbounded;
  double min_tf = 0, max_tf = kUnbounded;
  // Then drops the tokens whose df is at most that of the first one past this many.
  std::optional<size_t> max_size;
  // Makes each value the token's share of all the tf that is left.
  bool recalculate_value = false;
};

// BigARTM's dictionary. Unlike ours it has a free value for each token, and directed pairs.
struct TokenDictionary {
  struct Pair {
    VertexId first, second;
    float value;
  };

  Vocabulary vocabulary;  // one block for each class, with an empty type
  std::vector<float> value, tf, df;
  uint64_t num_items = 0;
  std::vector<Pair> pairs;  // sorted and distinct

  // With `vocab`, a UCI vocabulary, it holds just those tokens, in that order.
  static TokenDictionary Gather(const Collection& data, const TextSource* vocab = nullptr,
                                const Monitor& monitor = {});

  // Throws InvalidArgument for a token that is already there, or a number that is not finite.
  void Add(std::string_view class_id, std::string_view token, float token_value, float token_tf,
           float token_df);
  // Of equal pairs the first counts.
  void SetPairs(std::vector<Pair> unsorted);

  size_t size() const { return vocabulary.size(); }
  std::string_view class_of(VertexId token) const {
    return vocabulary.blocks()[vocabulary.block_of(token)].modality;
  }
  std::optional<VertexId> Find(std::string_view class_id, std::string_view token) const;
  std::span<const Pair> PairsOf(VertexId first) const;

  TokenDictionary Filter(const TokenFilter& filter) const;
  // With the pairs of `data` in both directions. `measure` is tf, df, ppmi_tf or ppmi_df.
  TokenDictionary WithCountedPairs(const Collection& data, const CooccurrenceOptions& options,
                                   std::string_view measure, const Monitor& monitor = {}) const;
};

// Readers throw FormatError for a binary file, and InvalidArgument with the line for a text.
TokenDictionary LoadDictionary(const std::filesystem::path& path);
void SaveDictionary(const TokenDictionary& dictionary, std::string_view name,
                    const std::filesystem::path& path);
// One DictionaryData message. The encoded one has no pairs.
TokenDictionary DecodeDictionary(std::string_view message);
std::string EncodeDictionary(const TokenDictionary& dictionary, std::string_view name);
TokenDictionary ReadDictionaryText(const TextSource& text, const Monitor& monitor = {});
std::string DictionaryText(const TokenDictionary& dictionary, std::string_view name);

// Lines of "[|class] first other:value ...". With `symmetric`, each pair counts both ways.
TokenDictionary WithPairsFrom(TokenDictionary dictionary, const TextSource& text, bool symmetric,
                              const Monitor& monitor = {});
void WritePairs(const TokenDictionary& dictionary, const std::filesystem::path& path);

}  // namespace transartm::bigartm
