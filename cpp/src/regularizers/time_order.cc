#include "regularizers/time_order.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "transartm/error.h"

namespace transartm {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Moments of the same pattern can be compared by their numbers.
struct Moment {
  std::string pattern;
  std::vector<double> numbers;
  VertexId row = 0;
};

std::optional<double> ParseNumber(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

std::optional<Moment> ParseMoment(std::string_view name) {
  if (const std::optional<double> number = ParseNumber(name)) return Moment{"number", {*number}};
  Moment moment;
  const size_t first = name.find_first_of(kDigits);
  size_t first_end = 0;
  for (size_t begin = first; begin < name.size();) {
    const size_t end = std::min(name.find_first_not_of(kDigits, begin), name.size());
    if (begin == first) first_end = end;
    // The digits after a point are a fraction of a second.
    const bool is_fraction = moment.numbers.size() == 6 && name[begin - 1] == '.';
    begin -= is_fraction;
    moment.numbers.push_back(ParseNumber(name.substr(begin, end - begin)).value_or(0));
    begin = name.find_first_of(kDigits, end);
  }
  if (moment.numbers.empty()) return {};
  moment.pattern = std::string(name.substr(0, first)) + "#";
  if (moment.numbers.size() == 1) {
    moment.pattern += name.substr(first_end);
  } else if (first_end - first == 4 || name[first_end] == ':') {
    moment.pattern += "#";  // a date from its year down, or a time of day
  } else {
    return {};
  }
  return moment;
}

std::vector<VertexId> InGivenOrder(const Layout& layout, BlockId block,
                                   const std::vector<std::string>& order,
                                   const std::string& owner) {
  const RowRange range = layout.block_rows[block];
  std::vector<VertexId> rows;
  std::vector<bool> listed(range.size());
  for (const std::string& name : order) {
    const std::optional<VertexId> row = layout.vocabulary->Find(block, name);
    if (!row) continue;
    if (listed[*row - range.begin]) throw InvalidArgument(owner + ": order repeats " + Quote(name));
    listed[*row - range.begin] = true;
    rows.push_back(*row);
  }
  if (rows.size() < range.size()) {
    const auto row =
        range.begin + (std::find(listed.begin(), listed.end(), false) - listed.begin());
    throw InvalidArgument(owner + ": order lacks " +
                          Quote(layout.vocabulary->name(static_cast<VertexId>(row))));
  }
  return rows;
}

}  // namespace

std::vector<VertexId> InTimeOrder(const Layout& layout, BlockId block,
                                  const std::vector<std::string>& order, const std::string& owner) {
  if (!order.empty()) return InGivenOrder(layout, block, order, owner);
  const auto unclear = [&](VertexId row) {
    return InvalidArgument(owner + ": the place in time of " + Quote(layout.vocabulary->name(row)) +
                           " in " + layout.Describe(block) +
                           " is not clear. Use numbers or dates " +
                           "that start with the year, or list the intervals in order");
  };
  std::vector<Moment> moments;
  const RowRange range = layout.block_rows[block];
  for (auto row = static_cast<VertexId>(range.begin); row < range.end; ++row) {
    std::optional<Moment> moment = ParseMoment(layout.vocabulary->name(row));
    if (!moment || (!moments.empty() && moment->pattern != moments[0].pattern)) throw unclear(row);
    moment->row = row;
    moments.push_back(std::move(*moment));
  }
  std::ranges::stable_sort(moments, {}, &Moment::numbers);
  const auto tie = std::ranges::adjacent_find(moments, {}, &Moment::numbers);
  if (tie != moments.end()) throw unclear(tie->row);
  std::vector<VertexId> rows;
  for (const Moment& moment : moments) rows.push_back(moment.row);
  return rows;
}

}  // namespace transartm
