#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "transartm/collection_builder.h"
#include "transartm/monitor.h"

namespace transartm {

// How the rows of one table become transactions.
struct TableLayout {
  // A cell holds a position in `names`, or a negative number if it is empty.
  struct Column {
    std::string modality;
    std::vector<std::string> names;
  };
  // A transaction of this type joins the cells of these columns that are not empty.
  struct Type {
    std::string name;
    std::vector<size_t> columns;
  };

  std::vector<Column> columns;
  std::vector<Type> types;
};

// Rows of one table, column by column. Each span has an entry for each row, or is optional and
// empty.
struct TableRows {
  // Positions in the list of container ids, in any order. A negative one leaves the row out.
  std::span<const int32_t> containers;
  // One for each column of the layout.
  std::vector<std::span<const int32_t>> cells;
  // Optional: the weights, otherwise 1.
  std::span<const double> weights;
  // Optional: the one type that each row has, or a negative number to leave the row out.
  // Otherwise a row gives a transaction of every type.
  std::span<const int32_t> types;
  // Optional: rows of one container and type that share a number from 0 up form one transaction,
  // and must agree on its weight. It holds the cell of the type's first column for each row, and
  // each distinct cell of the other columns once: a basket's products, then its store.
  std::span<const int32_t> groups;
};

// Numbers a column's distinct integers in order of first appearance. Writes each cell's number to
// `codes`, of the same length, and returns the distinct values.
std::vector<int64_t> CodeIntegers(std::span<const int64_t> cells, std::span<int32_t> codes);

// Feeds tables of coded cells to a builder, which must outlive it. Only vertices that occur enter
// the vocabulary. Not thread-safe. Errors are InvalidArgument.
class TableImporter {
 public:
  TableImporter(std::vector<TableLayout> tables, CollectionBuilder& builder);

  // Adds these containers with all their rows, given apart for each table. A container's
  // transactions come table by table, in the order of the rows.
  void AddContainers(std::span<const std::string> ids, std::span<const TableRows> rows,
                     const Monitor& monitor = {});

 private:
  // One column within one type.
  struct Slot {
    size_t column;
    Block block;
    std::vector<VertexId> vertices;  // by cell, once seen
  };
  struct Table {
    std::vector<TableLayout::Column> columns;
    std::vector<std::vector<Slot>> types;
  };

  static void Check(const Table& table, const TableRows& rows, size_t num_containers);
  void AddGroups(Table& table, const TableRows& rows, std::span<const uint32_t> positions);
  // `group` is one row, or the rows that form one transaction.
  void AddTransactions(Table& table, const TableRows& rows, std::span<const uint32_t> group);
  VertexId VertexOf(const Table& table, Slot& slot, int32_t cell);

  std::vector<Table> tables_;
  CollectionBuilder& builder_;
  std::vector<VertexId> edge_;
};

}  // namespace transartm
