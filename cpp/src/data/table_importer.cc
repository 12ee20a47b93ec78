#include "transartm/table_importer.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <unordered_map>

#include "base/hash.h"
#include "base/stop_check.h"
#include "base/text.h"
#include "transartm/error.h"

namespace transartm {
namespace {

constexpr VertexId kUnseen = std::numeric_limits<VertexId>::max();
// Rows between looks at the clock, and between a row's prefetch and its use.
constexpr size_t kStopPeriod = 4096;
constexpr size_t kPrefetchDistance = 16;

// The rows of each container, in their order.
class RowsByContainer {
 public:
  RowsByContainer(std::span<const int32_t> containers, size_t num_containers)
      : offsets_(num_containers + 2) {
    for (const int32_t container : containers) {
      if (container >= 0) ++offsets_[container + size_t{2}];
    }
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    rows_.resize(offsets_.back());
    for (uint32_t row = 0; row < containers.size(); ++row) {
      if (containers[row] >= 0) rows_[offsets_[containers[row] + size_t{1}]++] = row;
    }
  }

  std::span<const uint32_t> operator[](size_t container) const {
    return {rows_.data() + offsets_[container], rows_.data() + offsets_[container + 1]};
  }

 private:
  std::vector<uint32_t> offsets_;
  std::vector<uint32_t> rows_;
};

void CheckCodes(std::span<const int32_t> codes, size_t rows, size_t end, const std::string& what) {
  if (codes.size() != rows) throw InvalidArgument(what + ": expected one for each row");
  bool outside = false;
  for (const int64_t code : codes) outside |= code >= static_cast<int64_t>(end);
  if (outside) throw InvalidArgument(what + ": a position is out of range");
}

double WeightOf(const TableRows& rows, std::span<const uint32_t> group) {
  if (rows.weights.empty()) return 1;
  const double weight = rows.weights[group[0]];
  for (const uint32_t row : group.subspan(1)) {
    if (rows.weights[row] != weight) {
      throw InvalidArgument(
          "the rows of a group form one transaction and must have one weight, not " +
          FormatNumber(weight) + " and " + FormatNumber(rows.weights[row]));
    }
  }
  return weight;
}

}  // namespace

std::vector<int64_t> CodeIntegers(std::span<const int64_t> cells, std::span<int32_t> codes) {
  if (codes.size() != cells.size() || cells.size() > std::numeric_limits<int32_t>::max()) {
    throw InvalidArgument("expected a code for each cell, and under 2 billion of them");
  }
  std::vector<int64_t> values;
  std::vector<int32_t> slots(4096, -1);  // a hash table of codes, at most a quarter full
  const auto slot_of = [&](int64_t value) -> int32_t& {
    const size_t mask = slots.size() - 1;
    size_t at = Mix(value) & mask;
    while (slots[at] >= 0 && values[slots[at]] != value) at = (at + 1) & mask;
    return slots[at];
  };
  for (size_t row = 0; row < cells.size(); ++row) {
    int32_t& slot = slot_of(cells[row]);
    if (slot < 0) {
      slot = static_cast<int32_t>(values.size());
      values.push_back(cells[row]);
    }
    codes[row] = slot;
    if (4 * values.size() > slots.size()) {
      slots.assign(2 * slots.size(), -1);
      for (size_t code = 0; code < values.size(); ++code) {
        slot_of(values[code]) = static_cast<int32_t>(code);
      }
    }
  }
  return values;
}

TableImporter::TableImporter(std::vector<TableLayout> tables, CollectionBuilder& builder)
    : builder_(builder) {
  for (TableLayout& layout : tables) {
    Table& table = tables_.emplace_back(Table{std::move(layout.columns), {}});
    for (const TableLayout::Type& type : layout.types) {
      std::vector<Slot>& slots = table.types.emplace_back();
      for (const size_t column : type.columns) {
        if (column >= table.columns.size()) {
          throw InvalidArgument("type " + Quote(type.name) + " names a column out of range");
        }
        slots.push_back({column, {type.name, table.columns[column].modality}, {}});
      }
    }
  }
}

void TableImporter::AddContainers(std::span<const std::string> ids, std::span<const TableRows> rows,
                                  const Monitor& monitor) {
  if (rows.size() != tables_.size()) throw InvalidArgument("expected rows for each table");
  std::vector<RowsByContainer> sorted;
  for (size_t t = 0; t < rows.size(); ++t) {
    Check(tables_[t], rows[t], ids.size());
    sorted.emplace_back(rows[t].containers, ids.size());
  }
  StopCheck check_stop(monitor);
  for (size_t d = 0; d < ids.size(); ++d) {
    check_stop();
    builder_.BeginContainer(ids[d]);
    try {
      for (size_t t = 0; t < rows.size(); ++t) {
        const std::span<const uint32_t> positions = sorted[t][d];
        if (!rows[t].groups.empty()) {
          AddGroups(tables_[t], rows[t], positions);
          continue;
        }
        for (size_t i = 0; i < positions.size(); ++i) {
          if ((i + 1) % kStopPeriod == 0) check_stop();
          if (i + kPrefetchDistance < positions.size()) {
            for (const auto cells : rows[t].cells) {
              __builtin_prefetch(&cells[positions[i + kPrefetchDistance]]);
            }
          }
          AddTransactions(tables_[t], rows[t], positions.subspan(i, 1));
        }
      }
    } catch (const InvalidArgument& error) {
      throw InvalidArgument("container " + Quote(ids[d]) + ": " + error.what());
    }
  }
}

void TableImporter::Check(const Table& table, const TableRows& rows, size_t num_containers) {
  const size_t size = rows.containers.size();
  if (size > std::numeric_limits<uint32_t>::max()) throw InvalidArgument("too many rows at once");
  if (rows.cells.size() != table.columns.size()) {
    throw InvalidArgument("cells: expected a list for each column");
  }
  CheckCodes(rows.containers, size, num_containers, "containers");
  for (size_t c = 0; c < rows.cells.size(); ++c) {
    CheckCodes(rows.cells[c], size, table.columns[c].names.size(), "cells");
  }
  if (!rows.types.empty()) CheckCodes(rows.types, size, table.types.size(), "types");
  for (const size_t optional : {rows.weights.size(), rows.groups.size()}) {
    if (optional != 0 && optional != size) {
      throw InvalidArgument("weights and groups: expected one for each row");
    }
  }
}

void TableImporter::AddGroups(Table& table, const TableRows& rows,
                              std::span<const uint32_t> positions) {
  std::vector<std::vector<uint32_t>> groups;
  std::unordered_map<uint64_t, size_t> places;
  for (const uint32_t row : positions) {
    size_t place = groups.size();
    if (rows.groups[row] >= 0) {
      const uint64_t type = rows.types.empty() ? 0 : rows.types[row];
      place = places.try_emplace(type << 32 | rows.groups[row], place).first->second;
    }
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(row);
  }
  for (const std::vector<uint32_t>& group : groups) AddTransactions(table, rows, group);
}

void TableImporter::AddTransactions(Table& table, const TableRows& rows,
                                    std::span<const uint32_t> group) {
  const double weight = WeightOf(rows, group);
  if (weight == 0) return;
  std::span<std::vector<Slot>> types = table.types;
  if (!rows.types.empty()) {
    if (rows.types[group[0]] < 0) return;
    types = types.subspan(rows.types[group[0]], 1);
  }
  for (std::vector<Slot>& slots : types) {
    edge_.clear();
    for (Slot& slot : slots) {
      const auto first = static_cast<ptrdiff_t>(edge_.size());
      for (const uint32_t row : group) {
        const int32_t cell = rows.cells[slot.column][row];
        if (cell >= 0) edge_.push_back(VertexOf(table, slot, cell));
      }
      if (group.size() > 1 && &slot != &slots.front()) {
        std::sort(edge_.begin() + first, edge_.end());
        edge_.erase(std::unique(edge_.begin() + first, edge_.end()), edge_.end());
      }
    }
    if (!edge_.empty()) builder_.AddEdge(edge_, weight);
  }
}

VertexId TableImporter::VertexOf(const Table& table, Slot& slot, int32_t cell) {
  const std::vector<std::string>& names = table.columns[slot.column].names;
  if (slot.vertices.empty()) slot.vertices.assign(names.size(), kUnseen);
  VertexId& vertex = slot.vertices[cell];
  if (vertex == kUnseen) {
    Vocabulary& vocabulary = builder_.vocabulary();
    vertex = vocabulary.Add(vocabulary.AddBlock(slot.block), names[cell]);
  }
  return vertex;
}

}  // namespace transartm
