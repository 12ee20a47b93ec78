#include "recommend/roles.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "data/target_block.h"
#include "recommend/rows.h"
#include "transartm/error.h"

namespace transartm::recommend {
namespace {

// A few mislabelled rows do not spoil a parent, nor a few exceptions a sorted table.
constexpr double kNearlyAll = 0.98;
// Contexts are hidden whole if a transaction's own is on average less of its container than this.
constexpr double kSmallContext = 0.25;
// Fewer repeated items could agree with a context by chance.
constexpr double kFewestRepeats = 20;
// The share of repeats from which histories count as habits rather than as lists.
constexpr double kHabitShare = 0.15;
// Topics that have seen less than the rest of the data do not catch up in the last few passes.
constexpr double kMostHiddenTime = 2.0 / 3;

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// "2024-03", "2024-03-31" or "2024-03-31 08:15:00", and whatever follows.
std::optional<double> ParseDate(std::string_view name) {
  constexpr std::string_view kPattern = "0000-00-00 00:00:00";
  size_t matched = 0;
  double digits = 0;
  for (size_t i = 0; i < kPattern.size(); ++i) {
    const bool is_digit = kPattern[i] == '0';
    if (matched == i && i < name.size() &&
        (is_digit ? IsDigit(name[i]) : name[i] == kPattern[i] || (i == 10 && name[i] == 'T'))) {
      ++matched;
    }
    if (is_digit) digits = digits * 10 + (matched > i ? name[i] - '0' : 0);
  }
  if (matched >= 10 || (matched == 7 && name.size() == 7)) return digits;
  return std::nullopt;
}

// The first vertex of the block in an edge, or kNone.
VertexId VertexOf(const Ledger& ledger, size_t x, BlockId block) {
  for (const VertexId v : ledger.edges.edge(x)) {
    if (ledger.vertices.block_of(v) == block) return v;
  }
  return kNone;
}

std::vector<std::string_view> NamesOf(const Vocabulary& vertices, BlockId block) {
  std::vector<std::string_view> names;
  for (VertexId v = 0; v < vertices.size(); ++v) {
    if (vertices.block_of(v) == block) names.push_back(vertices.name(v));
  }
  return names;
}

bool LooksLikeTime(const Vocabulary& vertices, BlockId block) {
  const std::vector<std::string_view> names = NamesOf(vertices, block);
  if (names.size() < 2 || !std::ranges::all_of(names, [](auto n) { return !!ParseTime(n); })) {
    return false;
  }
  if (ParseDate(names[0])) return true;
  double latest = 0;
  for (const std::string_view name : names) latest = std::max(latest, *ParseTime(name));
  std::string modality = vertices.blocks()[block].modality;
  for (char& c : modality) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  // Small numbers of days and months go round.
  return (modality == "day" && latest > 31) || (modality == "month" && latest > 12) ||
         std::set<std::string>{"week", "year", "date", "time", "timestamp"}.contains(modality);
}

// Calls visit(item, vertex of the block) for each edge that has both.
template <typename Visit>
void ForEachPair(const Ledger& ledger, BlockId target, BlockId block, Visit visit) {
  for (size_t x = 0; x < ledger.edges.num_edges(); ++x) {
    const VertexId item = VertexOf(ledger, x, target), other = VertexOf(ledger, x, block);
    if (item != kNone && other != kNone) visit(item, other);
  }
}

// Whether the item tells the vertex of the block, in nearly all cases where guessing the block's
// commonest one would fail. The order of the rows plays no part in that.
bool IsParent(const Ledger& ledger, BlockId target, BlockId block) {
  // The majority vote of Boyer and Moore.
  std::vector<VertexId> usual(ledger.vertices.size(), kNone);
  std::vector<uint32_t> lead(usual.size()), occurrences(usual.size());
  double again = 0, exceptions = 0, total = 0;
  ForEachPair(ledger, target, block, [&](VertexId item, VertexId other) {
    again += usual[item] != kNone;
    if (lead[item] == 0) usual[item] = other;
    usual[item] == other ? ++lead[item] : --lead[item];
    ++occurrences[other];
    ++total;
  });
  if (again < kFewestRepeats) return false;
  ForEachPair(ledger, target, block,
              [&](VertexId item, VertexId other) { exceptions += usual[item] != other; });
  const double uncommon_share = 1 - std::ranges::max(occurrences) / total;
  return exceptions <= (1 - kNearlyAll) * again * uncommon_share;
}

// The share of the transactions that validation by time would hide. It cannot cut within a time.
double HiddenByTime(const Ledger& ledger, const std::string& time) {
  const Vocabulary& vertices = ledger.vertices;
  std::vector<double> occurrences(vertices.size());
  for (const VertexId v : ledger.edges.vertices) ++occurrences[v];
  std::map<double, double, std::greater<>> counts;
  double total = 0, hidden = 0;
  for (VertexId v = 0; v < vertices.size(); ++v) {
    if (vertices.blocks()[vertices.block_of(v)].modality != time) continue;
    counts[ParseTime(vertices.name(v)).value_or(0)] += occurrences[v];
    total += occurrences[v];
  }
  for (const auto& [moment, count] : counts) {
    if (static_cast<float>(hidden / total) < kHiddenTime) hidden += count;
  }
  return hidden / total;
}

// Unless it is named, a time that the item fixes, such as its year of release, is not one.
std::string FindTime(const Ledger& ledger, BlockId target, const std::vector<BlockId>& others,
                     const RecommenderOptions& options) {
  const Vocabulary& vertices = ledger.vertices;
  std::vector<std::string> modalities;
  for (const BlockId block : others) modalities.push_back(vertices.blocks()[block].modality);
  if (options.time) {
    if (!options.time->empty()) IndexOfName("time", "modality", *options.time, modalities);
    return *options.time;
  }
  std::string finest;
  size_t most = 0;
  for (size_t i = 0; i < others.size(); ++i) {
    const size_t size = NamesOf(vertices, others[i]).size();
    if (size <= most || !LooksLikeTime(vertices, others[i]) || IsParent(ledger, target, others[i]))
      continue;
    finest = modalities[i];
    most = size;
  }
  return finest;
}

// Whether containers list their items by id or name, as the rows of a matrix do, so that the order
// says nothing about time.
bool IsSortedByItem(const Ledger& ledger, BlockId target) {
  const Batch& edges = ledger.edges;
  double pairs = 0, rising[3] = {};
  for (size_t d = 0; d < ledger.size(); ++d) {
    VertexId before = kNone;
    for (size_t x = edges.container_offsets[d]; x < edges.container_offsets[d + 1]; ++x) {
      const VertexId item = VertexOf(ledger, x, target);
      if (item == kNone || item == before) continue;
      if (before != kNone) {
        const std::string_view a = ledger.vertices.name(before), b = ledger.vertices.name(item);
        ++pairs;
        rising[0] += before < item;
        rising[1] += a < b;
        rising[2] += std::pair(a.size(), a) < std::pair(b.size(), b);
      }
      before = item;
    }
  }
  return std::ranges::any_of(
      rising, [&](double count) { return std::max(count, pairs - count) >= kNearlyAll * pairs; });
}

// Whether containers come back to their items, as households do. Without times, the end of one such
// history is contemporary with the middle of others, which would give its fashions away.
bool HasHabits(const Ledger& ledger, BlockId target) {
  const Batch& edges = ledger.edges;
  std::vector<uint32_t> last_holder(ledger.vertices.size(), kNone);
  double repeats = 0, total = 0;
  for (uint32_t d = 0; d < ledger.size(); ++d) {
    for (size_t x = edges.container_offsets[d]; x < edges.container_offsets[d + 1]; ++x) {
      const VertexId item = VertexOf(ledger, x, target);
      if (item == kNone) continue;
      ++total;
      repeats +=
          std::exchange(last_holder[item], d) == d || (!ledger.ordered && edges.weights[x] >= 2);
    }
  }
  return repeats > kHabitShare * total;
}

bool HasSmallContexts(const Ledger& ledger, const std::vector<BlockId>& contexts) {
  const Batch& edges = ledger.edges;
  double shares = 0, total = 0;
  std::vector<uint64_t> keys;
  for (size_t d = 0; d < ledger.size(); ++d) {
    keys.clear();
    for (size_t x = edges.container_offsets[d]; x < edges.container_offsets[d + 1]; ++x) {
      uint64_t key = 0;
      for (const BlockId block : contexts) {
        if (const VertexId v = VertexOf(ledger, x, block); v != kNone) key = Combine(key, v);
      }
      if (key != 0) keys.push_back(key);
    }
    std::ranges::sort(keys);
    for (auto first = keys.begin(); first != keys.end();) {
      const auto last = std::upper_bound(first, keys.end(), *first);
      shares += std::pow(last - first, 2) / static_cast<double>(keys.size());
      first = last;
    }
    total += static_cast<double>(keys.size());
  }
  return shares < kSmallContext * total;
}

}  // namespace

std::optional<double> ParseTime(std::string_view name) {
  if (const std::optional<double> date = ParseDate(name)) return date;
  // Not every standard library reads floats with from_chars, and strtod depends on the locale.
  const size_t point = std::min(name.find('.'), name.size());
  int64_t whole = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + point, whole);
  if (error != std::errc() || end != name.data() + point) return std::nullopt;
  double value = static_cast<double>(whole), unit = name[0] == '-' ? -1 : 1;
  for (size_t i = point + 1; i < name.size(); ++i) {
    if (!IsDigit(name[i])) return std::nullopt;
    value += (unit /= 10) * (name[i] - '0');
  }
  return value;
}

RecommenderSettings FindRoles(const Ledger& ledger, const RecommenderOptions& options) {
  if (ledger.edges.num_edges() == 0) throw InvalidArgument("the data has no transactions");
  const BlockId target = TargetBlock(ledger.vertices, options.target, options.transaction_type);
  const std::vector<Block>& blocks = ledger.vertices.blocks();
  RecommenderSettings settings{blocks[target].modality, blocks[target].type};
  std::vector<BlockId> others, contexts;
  for (BlockId b = 0; b < blocks.size(); ++b) {
    if (b != target && blocks[b].type == settings.transaction_type) others.push_back(b);
  }
  settings.time = FindTime(ledger, target, others, options);
  for (const BlockId block : others) {
    const std::string& modality = blocks[block].modality;
    if (modality == settings.time) continue;
    if (IsParent(ledger, target, block)) {
      settings.parents.push_back(modality);
    } else {
      settings.contexts.push_back(modality);
      contexts.push_back(block);
    }
  }

  using enum ValidationSplit;
  const bool has_past =
      !settings.time.empty() && HiddenByTime(ledger, settings.time) <= kMostHiddenTime;
  settings.validation = options.validation != kAuto          ? options.validation
                        : has_past                           ? kTime
                        : HasSmallContexts(ledger, contexts) ? kContexts
                        : IsSortedByItem(ledger, target) || HasHabits(ledger, target) ? kRandom
                                                                                      : kLast;
  if (settings.validation == kTime && settings.time.empty()) {
    throw InvalidArgument("validation by time needs a modality of times; name it with `time`");
  }
  if (settings.validation == kTime && !has_past) {
    throw InvalidArgument("validation by time would hide most of the data, as too much of it has " +
                          ("the same " + Quote(settings.time)));
  }
  if (settings.validation == kContexts && contexts.empty()) {
    throw InvalidArgument("validation by contexts needs transactions with a context");
  }
  return settings;
}

}  // namespace transartm::recommend
