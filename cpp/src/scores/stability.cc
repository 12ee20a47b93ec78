#include "transartm/scores/stability.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "base/settings.h"
#include "base/stop_check.h"

namespace transartm {
namespace {

using Lists = std::vector<std::vector<std::string>>;
constexpr size_t kNone = SIZE_MAX;

Lists AllLists(const ModelState& model, BlockId block, const TopListOptions& top) {
  std::vector<size_t> topics(model.num_topics());
  std::iota(topics.begin(), topics.end(), 0);
  return TopLists(model, block, topics, top);
}

Matrix Overlaps(const Lists& rows, const Lists& columns) {
  std::map<std::string_view, std::vector<size_t>> columns_with;
  for (size_t column = 0; column < columns.size(); ++column) {
    for (const std::string& vertex : columns[column]) columns_with[vertex].push_back(column);
  }
  Matrix overlaps(rows.size(), columns.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const std::string& vertex : rows[row]) {
      for (const size_t column : columns_with[vertex]) ++overlaps[row][column];
    }
    for (size_t column = 0; column < columns.size(); ++column) {
      const size_t longer = std::max({rows[row].size(), columns[column].size(), size_t{1}});
      overlaps[row][column] /= static_cast<float>(longer);
    }
  }
  return overlaps;
}

// The Hungarian method, for no more rows than columns: each row in turn enters along the shortest
// augmenting path. Returns the row of each column, or kNone.
std::vector<size_t> BestAssignment(const Matrix& gains, StopCheck& check_stop) {
  const size_t columns = gains.columns();
  std::vector<double> row_price(gains.rows()), column_price(columns);
  std::vector<size_t> row_of(columns, kNone);
  for (size_t entering = 0; entering < gains.rows(); ++entering) {
    std::vector<double> distance(columns, std::numeric_limits<double>::infinity());
    std::vector<size_t> previous(columns, kNone), settled;
    std::vector<bool> is_settled(columns);
    size_t end = kNone;
    for (size_t row = entering; row != kNone; row = row_of[end]) {
      check_stop();
      const size_t from = std::exchange(end, kNone);
      const double so_far = from == kNone ? 0 : distance[from];
      for (size_t column = 0; column < columns; ++column) {
        if (is_settled[column]) continue;
        const double through = so_far - gains[row][column] - row_price[row] - column_price[column];
        if (through < distance[column]) {
          distance[column] = through;
          previous[column] = from;
        }
        if (end == kNone || distance[column] < distance[end] ||
            (distance[column] == distance[end] && row_of[column] == kNone)) {
          end = column;
        }
      }
      is_settled[end] = true;
      settled.push_back(end);
    }
    row_price[entering] += distance[end];
    for (const size_t column : settled) {
      const double slack = distance[end] - distance[column];
      column_price[column] -= slack;
      if (column != end) row_price[row_of[column]] += slack;
    }
    for (; previous[end] != kNone; end = previous[end]) row_of[end] = row_of[previous[end]];
    row_of[end] = entering;
  }
  return row_of;
}

}  // namespace

std::vector<TopicMatch> MatchTopics(const ModelState& model, BlockId block, const ModelState& other,
                                    BlockId other_block, const TopListOptions& top,
                                    const Monitor& monitor) {
  RequireRange("n", static_cast<double>(top.n), 1, 1000);
  Lists rows = AllLists(model, block, top), columns = AllLists(other, other_block, top);
  const bool swapped = rows.size() > columns.size();
  if (swapped) rows.swap(columns);
  const Matrix overlaps = Overlaps(rows, columns);
  StopCheck check_stop(monitor);
  const std::vector<size_t> row_of = BestAssignment(overlaps, check_stop);

  std::vector<TopicMatch> matches;
  for (size_t column = 0; column < row_of.size(); ++column) {
    const size_t row = row_of[column];
    if (row == kNone) continue;
    matches.push_back({swapped ? column : row, swapped ? row : column, overlaps[row][column]});
  }
  std::ranges::sort(matches, {}, &TopicMatch::topic);
  return matches;
}

}  // namespace transartm
