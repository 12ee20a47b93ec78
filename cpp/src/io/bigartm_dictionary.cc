// The members of TokenDictionary.

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "io/bigartm_file.h"
#include "io/text_import.h"
#include "transartm/bigartm/dictionary.h"

namespace transartm::bigartm {
namespace {

// Ties at the cut all go, unless that would leave nothing.
void KeepMostFrequent(const std::vector<float>& df, size_t count, std::vector<VertexId>& tokens) {
  if (tokens.size() <= count) return;
  std::vector<VertexId> ranked = tokens;
  std::ranges::stable_sort(ranked, std::greater(), [&](VertexId token) { return df[token]; });
  if (df[ranked[0]] > df[ranked[count]]) {
    std::erase_if(tokens, [&](VertexId token) { return df[token] <= df[ranked[count]]; });
  } else {
    tokens.assign(ranked.begin(), ranked.begin() + count);
  }
}

}  // namespace

TokenDictionary TokenDictionary::Gather(const Collection& data, const TextSource* vocab,
                                        const Monitor& monitor) {
  const Dictionary gathered = Dictionary::Gather(data, monitor);
  const std::vector<double> shares = gathered.Shares();
  Vocabulary words;
  if (vocab) ReadUciWords(*vocab, true, words, monitor);
  const Vocabulary& listed = vocab ? words : gathered.vocabulary();
  TokenDictionary result{.num_items = data.num_containers()};
  for (VertexId token = 0; token < listed.size(); ++token) {
    const std::string& class_id = listed.blocks()[listed.block_of(token)].modality;
    if (const auto found = gathered.Find(class_id, listed.name(token))) {
      result.Add(class_id, listed.name(token), static_cast<float>(shares[*found]),
                 static_cast<float>(gathered.entries().tf[*found]),
                 static_cast<float>(gathered.entries().df[*found]));
    } else {
      result.Add(class_id, listed.name(token), 0, 0, 0);
    }
  }
  return result;
}

void TokenDictionary::Add(std::string_view class_id, std::string_view token, float token_value,
                          float token_tf, float token_df) {
  if (!std::isfinite(token_value) || !std::isfinite(token_tf) || !std::isfinite(token_df)) {
    throw InvalidArgument("the token " + Quote(token) +
                          " has a value, tf or df that is not finite");
  }
  if (vocabulary.Add(vocabulary.AddBlock(ClassBlock(class_id)), token) != value.size()) {
    throw InvalidArgument("the token " + Quote(token) + " is listed twice");
  }
  value.push_back(token_value);
  tf.push_back(token_tf);
  df.push_back(token_df);
}

void TokenDictionary::SetPairs(std::vector<Pair> unsorted) {
  for (const Pair& pair : unsorted) {
    if (pair.first >= size() || pair.second >= size() || !std::isfinite(pair.value)) {
      throw InvalidArgument("a co-occurrence needs two listed tokens and a finite value");
    }
  }
  const auto key = [](const Pair& pair) { return uint64_t{pair.first} << 32 | pair.second; };
  std::ranges::stable_sort(unsorted, {}, key);
  pairs.clear();
  std::ranges::unique_copy(unsorted, std::back_inserter(pairs), {}, key);
}

std::optional<VertexId> TokenDictionary::Find(std::string_view class_id,
                                              std::string_view token) const {
  const std::optional<BlockId> block = vocabulary.FindBlock(ClassBlock(class_id));
  return block ? vocabulary.Find(*block, token) : std::nullopt;
}

std::span<const TokenDictionary::Pair> TokenDictionary::PairsOf(VertexId first) const {
  return {std::ranges::lower_bound(pairs, first, {}, &Pair::first),
          std::ranges::upper_bound(pairs, first, {}, &Pair::first)};
}

TokenDictionary TokenDictionary::Filter(const TokenFilter& filter) const {
  if (num_items == 0 && (filter.min_df_rate > 0 || filter.max_df_rate < TokenFilter::kUnbounded)) {
    throw InvalidArgument(
        "min_df_rate and max_df_rate need the number of documents, which this dictionary lacks");
  }
  // BigARTM's bounds are float32, so that a rate of 0.1 of 60 documents is exactly 6.
  const auto within = [](float number, double least, double most, float scale = 1) {
    return number >= static_cast<float>(least) * scale && number < static_cast<float>(most) * scale;
  };
  std::vector<VertexId> kept;
  for (VertexId token = 0; token < size(); ++token) {
    if ((filter.class_id && class_of(token) != *filter.class_id) ||
        (within(df[token], filter.min_df, filter.max_df) &&
         within(tf[token], filter.min_tf, filter.max_tf) &&
         (num_items == 0 || within(df[token], filter.min_df_rate, filter.max_df_rate,
                                   static_cast<float>(num_items))))) {
      kept.push_back(token);
    }
  }
  if (filter.max_size) KeepMostFrequent(df, *filter.max_size, kept);

  double total = 0;
  for (const VertexId token : kept) total += tf[token];
  TokenDictionary result{.num_items = num_items};
  std::vector<std::optional<VertexId>> renumbered(size());
  for (const VertexId token : kept) {
    renumbered[token] = result.size();
    const bool is_share = filter.recalculate_value && total > 0;
    result.Add(class_of(token), vocabulary.name(token),
               is_share ? static_cast<float>(tf[token] / total) : value[token], tf[token],
               df[token]);
  }
  for (const auto& [first, second, number] : pairs) {
    if (renumbered[first] && renumbered[second])
      result.pairs.push_back({*renumbered[first], *renumbered[second], number});
  }
  return result;
}

TokenDictionary TokenDictionary::WithCountedPairs(const Collection& data,
                                                  const CooccurrenceOptions& options,
                                                  std::string_view measure,
                                                  const Monitor& monitor) const {
  const std::vector<std::string> measures = {"tf", "df", "ppmi_tf", "ppmi_df"};
  const size_t chosen = IndexOfName("measure", "measure", measure, measures);
  const Dictionary counted =
      Dictionary({vocabulary, std::vector<double>(size()), std::vector<uint64_t>(size())})
          .WithCooccurrences(data, options, monitor);
  const Cooccurrences& found = counted.cooccurrences();
  std::vector<Pair> both_ways;
  for (size_t i = 0; i < found.size(); ++i) {
    const float values[] = {found.tf[i], static_cast<float>(found.df[i]), found.ppmi[i],
                            found.ppmi_df[i]};
    if (values[chosen] == 0) continue;
    both_ways.push_back({found.first[i], found.second[i], values[chosen]});
    both_ways.push_back({found.second[i], found.first[i], values[chosen]});
  }
  TokenDictionary result = *this;
  result.SetPairs(std::move(both_ways));
  return result;
}

}  // namespace transartm::bigartm
