// The dictionary, and the tools that describe, filter, split and join collections.

#include "transartm/dictionary.h"

#include <pybind11/stl/filesystem.h>

#include "common.h"
#include "transartm/collection_tools.h"
#include "transartm/dictionary_file.h"
#include "transartm/io.h"

namespace transartm::python {
namespace {

using Path = std::filesystem::path;
using Names = std::optional<std::vector<std::string>>;

// A Destination that is opened only for the length of a call.
struct Target {
  std::optional<Path> folder;
  bool overwrite;
  size_t batch_edges;

  Destination Open() const {
    return {folder ? MakeFolderSink(*folder, overwrite) : nullptr, batch_edges};
  }
};

std::vector<bool> ToMask(const Array<bool>& mask) {
  return std::vector<bool>(mask.data(), mask.data() + mask.size());
}

py::array_t<BlockId> VertexBlocks(const Vocabulary& vocabulary) {
  std::vector<BlockId> blocks(vocabulary.size());
  for (VertexId v = 0; v < blocks.size(); ++v) blocks[v] = vocabulary.block_of(v);
  return ToArray(blocks);
}

py::tuple BatchArrays(const Collection& data, size_t index) {
  const auto batch = Monitored(py::none(), [&](const Monitor&) { return data.LoadBatch(index); });
  return py::make_tuple(ToArray(batch->container_offsets), ToArray(batch->edge_offsets),
                        ToArray(batch->vertices), ToArray(batch->weights));
}

py::tuple SummaryOf(const Collection& data) {
  const Summary summary =
      Monitored(py::none(), [&](const Monitor& monitor) { return Summarize(data, monitor); });
  py::list blocks;
  for (const auto& [vertices, edges, containers, weight] : summary.blocks) {
    blocks.append(py::make_tuple(vertices, edges, containers, weight));
  }
  return py::make_tuple(blocks, ToArray(summary.lengths), summary.longest_transaction);
}

py::dict PairArrays(const Dictionary& dictionary) {
  const Cooccurrences& pairs = dictionary.cooccurrences();
  return py::dict("first"_a = ToArray(pairs.first), "second"_a = ToArray(pairs.second),
                  "tf"_a = ToArray(pairs.tf), "df"_a = ToArray(pairs.df),
                  "ppmi"_a = ToArray(pairs.ppmi), "ppmi_df"_a = ToArray(pairs.ppmi_df));
}

FrequencyFilter MakeFilter(const py::dict& bounds, Names apply_to) {
  const Parameters values = ToParameters(bounds);
  FrequencyFilter filter{.apply_to = std::move(apply_to)};
  for (const auto& [name, bound] : {std::pair{"min_tf", &filter.min_tf},
                                    {"max_tf", &filter.max_tf},
                                    {"min_df", &filter.min_df},
                                    {"max_df", &filter.max_df},
                                    {"min_df_share", &filter.min_df_share},
                                    {"max_df_share", &filter.max_df_share}}) {
    *bound = values.Number(name, *bound);
  }
  if (values.OptionalNumber("max_size")) filter.max_size = values.Count("max_size", 0);
  filter.Validate();
  return filter;
}

void BindDictionaryClass(py::module_& module) {
  py::class_<FrequencyFilter>(module, "FrequencyFilter")
      .def(py::init(&MakeFilter), "bounds"_a, "apply_to"_a);

  py::class_<Dictionary>(module, "Dictionary")
      .def(py::init([](const Collection& data) {
             return Monitored(py::none(), [&](const Monitor& monitor) {
               return Dictionary::Gather(data, monitor);
             });
           }),
           "data"_a)
      .def("__len__", &Dictionary::size)
      .def_property_readonly("vocabulary", &Dictionary::vocabulary)
      .def_property_readonly("metadata", [](const Dictionary& d) { return d.entries().metadata; })
      .def_property_readonly("num_containers",
                             [](const Dictionary& d) { return d.entries().num_containers; })
      .def_property_readonly("num_pairs",
                             [](const Dictionary& d) { return d.cooccurrences().size(); })
      .def("tf", [](const Dictionary& d) { return ToArray(d.entries().tf); })
      .def("df", [](const Dictionary& d) { return ToArray(d.entries().df); })
      .def("shares", [](const Dictionary& d) { return ToArray(d.Shares()); })
      .def("pairs", &PairArrays)
      .def("find", &Dictionary::Find, "modality"_a, "name"_a)
      .def("filter", &Dictionary::Filter, "filter"_a, py::call_guard<py::gil_scoped_release>())
      .def(
          "select",
          [](const Dictionary& d, const Array<bool>& keep) { return d.Select(ToMask(keep)); },
          "keep"_a)
      .def(
          "with_cooccurrences",
          [](const Dictionary& d, const Collection& data, const py::dict& settings,
             const py::object& progress) {
            const Parameters values = ToParameters(settings);
            CooccurrenceOptions options{.min_tf = values.Number("min_tf", 0),
                                        .min_df = values.Count("min_df", 0)};
            if (values.OptionalNumber("window")) options.window = values.Count("window", 0);
            return Monitored(progress, [&](const Monitor& monitor) {
              return d.WithCooccurrences(data, options, monitor);
            });
          },
          "data"_a, "settings"_a, "progress"_a)
      .def(
          "save",
          [](const Dictionary& d, const Path& path) {
            Monitored(py::none(), [&](const Monitor& m) { SaveDictionary(d, path, m); });
          },
          "path"_a)
      .def_static(
          "load",
          [](const Path& path) {
            return Monitored(py::none(), [&](const Monitor& m) { return LoadDictionary(path, m); });
          },
          "path"_a)
      .def(py::pickle([](const Dictionary& d) { return py::bytes(EncodeDictionary(d)); },
                      [](const py::bytes& bytes) { return DecodeDictionary(bytes); }));
}

void BindTools(py::module_& module) {
  py::class_<Target>(module, "Target")
      .def(py::init<std::optional<Path>, bool, size_t>(), "folder"_a, "overwrite"_a,
           "batch_edges"_a)
      .def("check", [](const Target& target) { target.Open(); });
  py::class_<BlockChoice>(module, "BlockChoice")
      .def(py::init<Names, Names>(), "modalities"_a, "transaction_types"_a)
      .def("resolve", &BlockChoice::Resolve, "vocabulary"_a);
  py::enum_<SplitBy>(module, "SplitBy")
      .value("CONTAINERS", SplitBy::kContainers)
      .value("COUNTS", SplitBy::kCounts)
      .value("TRANSACTIONS", SplitBy::kTransactions)
      .value("LAST", SplitBy::kLast)
      .value("VERTICES", SplitBy::kVertices);

  module.def("vertex_blocks", &VertexBlocks, "vocabulary"_a);
  module.def("batch_arrays", &BatchArrays, "data"_a, "index"_a);
  module.def("summarize", &SummaryOf, "data"_a);
  module.def(
      "filter_collection",
      [](const Collection& data, const BlockChoice& blocks, std::optional<Dictionary> dictionary,
         const std::optional<Array<bool>>& containers, const Target& target,
         const py::object& progress) {
        Selection selection{blocks, std::move(dictionary), std::nullopt};
        if (containers) selection.containers = ToMask(*containers);
        return Monitored(progress, [&](const Monitor& monitor) {
          return Filter(data, selection, target.Open(), monitor);
        });
      },
      "data"_a, "blocks"_a, "dictionary"_a, "containers"_a, "target"_a, "progress"_a);
  module.def(
      "split_collection",
      [](const Collection& data, SplitBy by, const py::dict& settings, const BlockChoice& blocks,
         const std::optional<Array<bool>>& containers, const std::optional<Array<bool>>& vertices,
         const Target& kept, const Target& held_out, const py::object& progress) {
        const Parameters values = ToParameters(settings);
        SplitOptions options{.by = by, .blocks = blocks};
        options.share = values.Number("share", options.share);
        options.last = values.Count("last", options.last);
        options.seed = values.Count("seed", options.seed);
        options.together = values.Strings("together");
        if (containers) options.containers = ToMask(*containers);
        if (vertices) options.vertices = ToMask(*vertices);
        return Monitored(progress, [&](const Monitor& monitor) {
          return Split(data, options, kept.Open(), held_out.Open(), monitor);
        });
      },
      "data"_a, "by"_a, "settings"_a, "blocks"_a, "containers"_a, "vertices"_a, "kept"_a,
      "held_out"_a, "progress"_a);
  module.def(
      "concatenate",
      [](const std::vector<Collection>& parts, const Target& target, const py::object& progress) {
        return Monitored(progress, [&](const Monitor& monitor) {
          return Concatenate(parts, target.Open(), monitor);
        });
      },
      "parts"_a, "target"_a, "progress"_a);
}

}  // namespace

void BindDictionary(py::module_& module) {
  BindDictionaryClass(module);
  BindTools(module);
}

}  // namespace transartm::python
