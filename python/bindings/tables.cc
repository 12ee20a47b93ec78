#include <pybind11/stl/filesystem.h>

#include <optional>

#include "common.h"
#include "transartm/counts.h"
#include "transartm/io.h"
#include "transartm/table_importer.h"

namespace transartm::python {
namespace {

using Codes = Array<int32_t>;
using Folder = std::optional<std::filesystem::path>;
// Pairs of (modality, names), and of (type, columns).
using Layout = std::pair<std::vector<std::pair<std::string, const StringTable*>>,
                         std::vector<std::pair<std::string, std::vector<size_t>>>>;
// The members of TableRows.
using Rows = std::tuple<Codes, std::vector<Codes>, Array<double>, Codes, Codes>;

std::vector<std::string> ToVector(const StringTable& table) {
  std::vector<std::string> texts;
  texts.reserve(table.size());
  for (size_t i = 0; i < table.size(); ++i) texts.emplace_back(table[i]);
  return texts;
}

// A builder whose unfinished folder goes away on `close`, however long a traceback keeps it alive.
class Import {
 public:
  Import(const BuildOptions& options, const Folder& folder, bool overwrite)
      : builder_(std::in_place, options, folder ? MakeFolderSink(*folder, overwrite) : nullptr) {}

  void AddMatrix(const Vocabulary& vocabulary, const Array<int64_t>& row_offsets,
                 const Codes& columns, const Array<double>& counts, const StringTable& ids) {
    const SparseCounts matrix{AsSpan(row_offsets), AsSpan(columns), AsSpan(counts)};
    Monitored(py::none(), [&](const Monitor& monitor) {
      builder_.value().vocabulary() = vocabulary;
      AddCounts(matrix, ToVector(ids), *builder_, monitor);
    });
  }

  void AddBlock(const std::string& type, const std::string& modality) {
    builder_.value().vocabulary().AddBlock({type, modality});
  }

  void SetTables(std::vector<Layout> layouts) {
    std::vector<TableLayout> tables;
    for (auto& [columns, types] : layouts) {
      TableLayout& table = tables.emplace_back();
      for (auto& [modality, names] : columns) table.columns.push_back({modality, ToVector(*names)});
      for (const auto& [name, used] : types) table.types.push_back({name, used});
    }
    importer_.emplace(std::move(tables), builder_.value());
  }

  void AddContainers(const StringTable& ids, const std::vector<Rows>& arrays) {
    std::vector<TableRows> rows;
    for (const auto& [containers, cells, weights, types, groups] : arrays) {
      rows.push_back({AsSpan(containers), {}, AsSpan(weights), AsSpan(types), AsSpan(groups)});
      for (const Codes& column : cells) rows.back().cells.push_back(AsSpan(column));
    }
    Monitored(py::none(), [&](const Monitor& monitor) {
      importer_.value().AddContainers(ToVector(ids), rows, monitor);
    });
  }

  void BeginContainer(std::string_view id) { builder_.value().BeginContainer(id); }

  // Each transaction has one weight, and one name for each of the modalities.
  void AddTransactions(const std::string& type, const std::vector<std::string>& modalities,
                       const std::vector<std::string>& names, const std::vector<double>& weights) {
    Vocabulary& vocabulary = builder_.value().vocabulary();
    std::vector<VertexId> edge(modalities.size());
    for (size_t x = 0; x < weights.size(); ++x) {
      if (weights[x] == 0) continue;
      for (size_t i = 0; i < edge.size(); ++i) {
        const BlockId block = vocabulary.AddBlock({type, modalities[i]});
        edge[i] = vocabulary.Add(block, names.at(x * edge.size() + i));
      }
      builder_->AddEdge(edge, weights[x]);
    }
  }

  Collection Finish(const Metadata& metadata) {
    const py::gil_scoped_release released;
    builder_.value().metadata() = metadata;
    return builder_->Finish();
  }

  void Close() {
    importer_.reset();
    builder_.reset();
  }

 private:
  std::optional<CollectionBuilder> builder_;
  std::optional<TableImporter> importer_;
};

std::pair<py::array_t<int32_t>, py::array_t<int64_t>> CodeIntegerArray(
    const Array<int64_t>& cells) {
  py::array_t<int32_t> codes(cells.size());
  const std::span<int32_t> target(codes.mutable_data(), cells.size());
  const auto values =
      Monitored(py::none(), [&](const Monitor&) { return CodeIntegers(AsSpan(cells), target); });
  return {codes, ToArray(values)};
}

}  // namespace

void BindTables(py::module_& module) {
  module.def(
      "word_vocabulary", [](const StringTable& names) { return WordVocabulary(ToVector(names)); },
      "names"_a);

  module.def("code_integers", &CodeIntegerArray, "cells"_a);

  py::class_<Import>(module, "Import")
      .def(py::init<const BuildOptions&, const Folder&, bool>(), "options"_a, "folder"_a,
           "overwrite"_a)
      .def("add_matrix", &Import::AddMatrix, "vocabulary"_a, "row_offsets"_a, "columns"_a,
           "counts"_a, "ids"_a)
      .def("add_block", &Import::AddBlock, "type"_a, "modality"_a)
      .def("set_tables", &Import::SetTables, "layouts"_a)
      .def("add_containers", &Import::AddContainers, "ids"_a, "rows"_a)
      .def("begin_container", &Import::BeginContainer, "id"_a)
      .def("add_transactions", &Import::AddTransactions, "type"_a, "modalities"_a, "names"_a,
           "weights"_a)
      .def("finish", &Import::Finish, "metadata"_a)
      .def("close", &Import::Close);
}

}  // namespace transartm::python
